# Two web servers. A change starts one canary beside them, and goes no further until you promote it.
#
#   ./steppe job run examples/canary.nomad.hcl
#   ./steppe job run -detach -var release=2 examples/canary.nomad.hcl
#   ./steppe job status shop
#   ./steppe job promote shop

variable "release" {
  default = "1"
}

job "shop" {
  group "web" {
    count = 2

    network {
      port "http" {}
    }

    update {
      canary           = 1
      max_parallel     = 1
      min_healthy_time = "1s"
      auto_revert      = true
    }

    # A load balancer that routes by the tag "live" sends the canary nothing.
    service {
      name        = "shop"
      port        = "http"
      tags        = ["live"]
      canary_tags = ["canary"]

      check {
        type     = "http"
        path     = "/"
        interval = "2s"
        timeout  = "1s"
      }
    }

    task "server" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args = ["-c", <<-SCRIPT
          echo "Release $RELEASE" > "$NOMAD_TASK_DIR/index.html"
          exec jwebserver -b "$NOMAD_IP_http" -p "$NOMAD_PORT_http" -d "$NOMAD_TASK_DIR"
        SCRIPT
        ]
      }

      env {
        RELEASE = var.release
      }

      resources {
        cpu    = 100
        memory = 128
      }
    }
  }
}
