job "shop" {
  group "api" {
    network {
      mode = "bridge"

      port "metrics" {
        to = -1
      }
    }

    service {
      name = "api"
      port = "8080"
      tags = ["v1"]

      check {
        name     = "ready"
        type     = "http"
        path     = "/ready"
        interval = "10s"
        timeout  = "2s"
        expose   = true
      }

      check {
        name     = "stats"
        type     = "http"
        path     = "/stats"
        port     = "metrics"
        interval = "10s"
        timeout  = "2s"
        expose   = true
      }

      connect {
        sidecar_service {
          proxy {
            upstreams {
              destination_name = "orders"
              local_bind_port  = 9001
            }

            expose {
              path {
                path            = "/metrics"
                protocol        = "http"
                local_path_port = 8080
                listener_port   = "metrics"
              }
            }
          }
        }

        sidecar_task {
          env {
            LEVEL = "debug"
          }

          config {
            image = "envoy:1"
          }

          resources {
            cpu = 500
          }
        }
      }
    }

    task "server" {
      driver = "docker"

      config {
        image = "api:1"
      }
    }
  }

  group "orders" {
    network {
      mode = "bridge"
    }

    service {
      name = "orders"
      port = "9000"

      check {
        type     = "grpc"
        interval = "10s"
        timeout  = "2s"
        expose   = true
      }

      check {
        name     = "home"
        type     = "http"
        path     = "/"
        interval = "10s"
        timeout  = "2s"
        expose   = true
      }

      connect {
        sidecar_service {}
      }
    }

    task "server" {
      driver = "docker"

      config {
        image = "orders:1"
      }
    }
  }

  group "audit" {
    network {
      port "http" {}
    }

    service {
      name = "audit"
      port = "http"

      connect {
        native = true
      }
    }

    task "server" {
      driver = "docker"

      config {
        image = "audit:1"
      }
    }
  }
}
