variable "note" {
  default = "second"
}

job "web" {
  name        = "The web"
  priority    = 60
  datacenters = ["dc*"]
  node_pool   = "edge"
  meta { note = var.note }

  ui {
    description = "Serves one page"
    link {
      label = "Home"
      url   = "https://example.com"
    }
  }

  constraint {
    attribute = "${attr.kernel.name}"
    operator  = "regexp"
    value     = "linux|darwin"
  }

  affinity {
    attribute = "${meta.rack}"
    value     = "r1"
    weight    = 30
  }

  spread {
    attribute = "${node.datacenter}"
    weight    = 40
    target "dc2" { percent = 100 }
  }

  group "front" {
    shutdown_delay = "10ms"
    meta { tier = "front" }

    update {
      min_healthy_time  = "100ms"
      healthy_deadline  = "4m"
      progress_deadline = "9m"
      auto_revert       = true
    }

    migrate {
      max_parallel     = 1
      health_check     = "task_states"
      min_healthy_time = "1s"
      healthy_deadline = "3m"
    }

    restart {
      attempts         = 5
      interval         = "7m"
      delay            = "1s"
      mode             = "delay"
      render_templates = true
    }

    disconnect {
      lost_after = "6h"
      replace    = false
      reconcile  = "keep_original"
    }

    scaling {
      min = 1
      max = 3
      policy { cooldown = "1m" }
    }

    ephemeral_disk {
      size   = 200
      sticky = true
    }

    network {
      port "http" {}
      port "admin" { static = 19731 }
    }

    volume "site" {
      type      = "host"
      source    = "site"
      read_only = true
    }

    service {
      name                = "web"
      port                = "http"
      tags                = ["live", "v1"]
      enable_tag_override = true
      on_update           = "ignore_warnings"
      meta { owner = "shop" }
      tagged_addresses { wan = "127.0.0.2" }
      weights {
        passing = 3
        warning = 2
      }

      check {
        name                     = "page"
        type                     = "http"
        path                     = "/"
        method                   = "GET"
        interval                 = "5s"
        timeout                  = "4s"
        notes                    = "The front page"
        failures_before_critical = 3
        header { Accept = ["text/html"] }
        check_restart {
          limit           = 30
          grace           = "5m"
          ignore_warnings = true
        }
      }
    }

    task "migrate" {
      driver = "raw_exec"
      lifecycle { hook = "prestart" }
      config { command = "true" }
      resources {
        cpu    = 10
        memory = 16
      }
    }

    task "server" {
      driver       = "raw_exec"
      leader       = true
      kill_signal  = "SIGTERM"
      kill_timeout = "2s"
      env { GREETING = "héllo" }

      config {
        command = "/bin/sh"
        args    = ["-c", "exec jwebserver -b $NOMAD_IP_http -p $NOMAD_PORT_http -d $NOMAD_TASK_DIR"]
      }

      resources {
        cpu        = 50
        memory     = 128
        memory_max = 256
      }

      logs {
        max_files     = 3
        max_file_size = 2
      }

      template {
        destination = "local/index.html"
        data        = "{{ env \"GREETING\" }} {{ keyOrDefault \"web/motd\" \"world\" }}"
        perms       = "0640"
        splay       = "1s"
        wait {
          min = "1s"
          max = "2s"
        }
      }

      template {
        destination     = "secrets/env"
        data            = "PASSWORD=[[ with nomadVar \"nomad/jobs/web\" ]][[ .password ]][[ end ]]"
        env             = true
        left_delimiter  = "[["
        right_delimiter = "]]"
        change_mode     = "script"
        change_script {
          command       = "true"
          args          = ["changed"]
          timeout       = "3s"
          fail_on_error = true
        }
      }

      # Its TTL in Consul must outlast the agent's absence, on a busy machine too.
      service {
        name = "web-task"

        check {
          name     = "script"
          type     = "script"
          command  = "/bin/sh"
          args     = ["-c", "echo fine"]
          interval = "10m"
          timeout  = "10s"
        }
      }
    }
  }
}
