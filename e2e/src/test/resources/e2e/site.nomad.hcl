# Serves one page, put together from everything that a task can be given.
job "NAME" {
  update {
    min_healthy_time = "100ms"
  }

  group "site" {
    network {
      port "http" {
        to = 80
      }
    }

    volume "data" {
      type      = "host"
      source    = "shared"
      read_only = true
    }

    service {
      name = "NAME"
      port = "http"

      check {
        type     = "http"
        path     = "/"
        interval = "1s"
        timeout  = "10s"
      }

      check {
        type     = "script"
        task     = "server"
        command  = "test"
        args     = ["-s", "/tmp/index.html"]
        interval = "1s"
        timeout  = "30s"
      }
    }

    task "prepare" {
      driver = "docker"

      lifecycle {
        hook = "prestart"
      }

      config {
        image   = "local/busybox:1"
        command = "sh"
        args    = ["-c", "echo from a hook >/alloc/data/hook"]
      }
    }

    task "server" {
      driver       = "docker"
      kill_timeout = "1ms"

      config {
        image   = "local/busybox:1"
        ports   = ["http"]
        command = "sh"
        args = ["-c", <<-SCRIPT
          load() { cat /local/greeting /local/part.txt /data/NAME /alloc/data/hook >/tmp/index.html; }
          trap load HUP
          load
          httpd -p 80 -h /tmp
          while :; do sleep 0.2; done
        SCRIPT
        ]
      }

      volume_mount {
        volume      = "data"
        destination = "/data"
      }

      artifact {
        source = "http://FILES/part.txt"
      }

      template {
        destination   = "local/greeting"
        change_mode   = "signal"
        change_signal = "SIGHUP"
        splay         = "0s"
        data          = <<-TEXT
          {{ key "NAME/greeting" }} {{ with nomadVar "nomad/jobs/NAME" }}{{ .owner }}{{ end }}
        TEXT
      }
    }
  }
}
