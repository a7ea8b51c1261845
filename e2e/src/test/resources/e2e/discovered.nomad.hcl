# Web servers of both providers, which answer "release N". Tests fill in the @...@ marks.
job "@NAME@" {
  dynamic "group" {
    for_each = { nomad = 2, consul = 1 }
    labels   = [group.key]

    content {
      count = group.value

      network {
        port "http" {}
      }

      # An instance is listed before it listens. As a canary it gets no requests until it is healthy.
      update {
        canary           = group.value
        max_parallel     = group.value
        auto_promote     = true
        min_healthy_time = "100ms"
      }

      service {
        name        = "@NAME@"
        provider    = group.key
        port        = "http"
        tags        = ["live", "traefik.enable=true", "traefik.http.routers.@NAME@.rule=PathPrefix(`/`)"]
        canary_tags = ["canary"]

        check {
          type     = "http"
          path     = "/"
          interval = "1s"
          timeout  = "30s"
        }
      }

      task "server" {
        driver       = "raw_exec"
        kill_timeout = "5m"

        config {
          command = "/bin/sh"
          args = ["-c", <<-SCRIPT
            echo "release @RELEASE@" >"$NOMAD_TASK_DIR/index.html"
            trap 'until [ -e @GATE@ ]; do sleep 0.2; done; kill -9 $server; exit' INT
            jwebserver -o none -p ${NOMAD_PORT_http} -d "$NOMAD_TASK_DIR" &
            server=$!
            wait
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
}
