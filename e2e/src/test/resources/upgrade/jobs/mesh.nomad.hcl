# No node is in its datacenter, so it waits for room, and needs no Docker.
job "mesh" {
  datacenters = ["elsewhere"]

  group "app" {
    update { max_parallel = 0 }

    network {
      mode     = "bridge"
      hostname = "app"
      port "http" { to = 8000 }
      port "metrics" {}
      dns {
        servers  = ["192.0.2.53"]
        searches = ["example.com"]
        options  = ["ndots:2"]
      }
    }

    volume "site" {
      type   = "host"
      source = "site"
    }

    service {
      name = "app"
      port = "8000"

      check {
        type         = "grpc"
        grpc_service = "app"
        grpc_use_tls = true
        port         = "http"
        interval     = "10s"
        timeout      = "2s"
      }

      connect {
        sidecar_service {
          tags = ["proxy"]
          proxy {
            local_service_port = 8000
            config { protocol = "http" }
            upstreams {
              destination_name = "db"
              local_bind_port  = 5432
              datacenter       = "dc2"
              mesh_gateway { mode = "local" }
            }
            expose {
              path {
                path            = "/metrics"
                protocol        = "http"
                local_path_port = 8001
                listener_port   = "metrics"
              }
            }
          }
        }

        sidecar_task {
          resources {
            cpu    = 40
            memory = 64
          }
        }
      }
    }

    task "app" {
      driver = "docker"
      user   = "app"

      config {
        image  = "app:1"
        ports  = ["http"]
        labels = { team = "shop" }
        mount {
          type   = "tmpfs"
          target = "/scratch"
          tmpfs_options { size = 1000000 }
        }
      }

      artifact {
        source      = "https://example.com/app.tar.gz"
        destination = "local/app"
        mode        = "dir"
        options { archive = "tar.gz" }
        headers { Accept = "*/*" }
      }

      volume_mount {
        volume      = "site"
        destination = "/site"
        read_only   = true
      }
    }
  }
}
