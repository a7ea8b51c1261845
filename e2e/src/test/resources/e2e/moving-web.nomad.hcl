# A service behind Traefik that answers with a variable and its node's name.
variable "works_on" {
  default = ""
}

job "@NAME@" {
  namespace = "shop"

  group "app" {
    shutdown_delay = "5s"

    # In place of the ">= 1.8.0" that Nomad would add.
    constraint {
      attribute = "${attr.consul.version}"
      operator  = "semver"
      value     = ">= 1.7.0"
    }

    network {
      port "http" {}
    }

    update {
      min_healthy_time = "500ms"
    }

    restart {
      attempts = 0
      mode     = "fail"
    }

    service {
      name = "@NAME@"
      port = "http"
      tags = ["traefik.enable=true", "traefik.http.routers.@NAME@.rule=Path(`/@NAME@`)"]

      check {
        type     = "http"
        path     = "/@NAME@"
        interval = "1s"
        timeout  = "30s"
      }
    }

    task "server" {
      driver = "raw_exec"

      template {
        destination = "local/@NAME@"
        data        = "{{ with nomadVar \"nomad/jobs\" }}{{ .greeting }}{{ end }} from {{ env \"node.unique.name\" }}"
      }

      config {
        command = "/bin/sh"
        args = ["-c", <<-SCRIPT
          grep -q "${var.works_on}" "$NOMAD_TASK_DIR/@NAME@" || exit 1
          exec jwebserver -o none -p ${NOMAD_PORT_http} -d "$NOMAD_TASK_DIR"
        SCRIPT
        ]
      }

      env {
        JAVA_TOOL_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
      }

      resources {
        cpu    = 50
        memory = 128
      }
    }
  }
}
