# "front" reads a page from "back" through the mesh, and serves it.
job "NAME" {
  update {
    min_healthy_time = "100ms"
  }

  group "back" {
    network {
      mode = "bridge"
    }

    service {
      name = "NAME-back"
      port = "7000"

      connect {
        sidecar_service {}
      }

      check {
        name     = "ready"
        type     = "http"
        path     = "/ready"
        interval = "1s"
        timeout  = "10s"
        expose   = true
      }
    }

    task "server" {
      driver       = "docker"
      kill_timeout = "1ms"

      config {
        image   = "local/busybox:1"
        command = "sh"
        args    = ["-c", "cd /tmp; echo 42 >answer; touch ready alive; httpd -p 127.0.0.1:7002; exec httpd -f -p 127.0.0.1:7000"]
      }
    }
  }

  group "front" {
    network {
      mode = "bridge"
      port "http" {
        to = 8000
      }
    }

    service {
      name = "NAME-front"
      port = "http"

      connect {
        sidecar_service {
          proxy {
            upstreams {
              destination_name = "NAME-back"
              local_bind_port  = 7001
            }
          }
        }
      }
    }

    task "server" {
      driver       = "docker"
      kill_timeout = "1ms"

      env {
        BACK = "http://${NOMAD_UPSTREAM_ADDR_NAME-back}/answer"
      }

      config {
        image   = "local/busybox:1"
        command = "sh"
        args    = ["-c", "until wget -qO /tmp/index.html $BACK; do sleep 0.5; done; exec httpd -f -p 8000 -h /tmp"]
      }
    }
  }
}
