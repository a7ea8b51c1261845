# A web server that is registered in Consul, with a health check.
#
#   ./steppe job run examples/hello.nomad.hcl
#   curl http://127.0.0.1:8686
#
# Run it again and nothing happens. Plan it with -var greeting=Hi to see what a change would do.

variable "greeting" {
  default = "Hello from Steppe"
}

variable "port" {
  default = 8686
}

job "hello" {
  group "web" {
    network {
      port "http" {
        static = var.port
      }
    }

    update {
      min_healthy_time = "1s"
      auto_revert      = true
    }

    service {
      name = "hello"
      port = "http"

      check {
        type     = "http"
        path     = "/"
        interval = "2s"
        timeout  = "1s"
      }
    }

    task "server" {
      driver = "raw_exec"

      # jwebserver comes with the JDK that Steppe runs on.
      config {
        command = "/bin/sh"
        args = ["-c", <<-SCRIPT
          echo "$GREETING" > "$NOMAD_TASK_DIR/index.html"
          exec jwebserver -b "$NOMAD_IP_http" -p "$NOMAD_PORT_http" -d "$NOMAD_TASK_DIR"
        SCRIPT
        ]
      }

      env {
        GREETING = var.greeting
      }

      resources {
        cpu    = 100
        memory = 128
      }
    }
  }
}
