# Something for filters to find. Tests fill in the @...@ marks.
job "@NAME@" {
  namespace = "filters"
  @LINES@

  group "app" {
    count = @COUNT@

    network {
      port "http" {}
    }

    service {
      name     = "@NAME@"
      provider = "nomad"
      port     = "http"
      tags     = ["public=true", "blue"]
    }

    task "main" {
      driver = "raw_exec"

      config {
        command = "/bin/sleep"
        args    = ["3600"]
      }

      env {
        MODE = "@NAME@"
      }

      resources {
        cpu    = 20
        memory = 32
      }
    }
  }
}
