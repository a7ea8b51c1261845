job "monitor" {
  type = "system"

  group "main" {
    network {
      port "stats" {}
    }

    service {
      name     = "monitor"
      provider = "nomad"
      port     = "stats"
      tags     = ["stats"]
    }

    task "main" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "exec sleep 3600"]
      }

      resources {
        cpu    = 10
        memory = 16
      }
    }
  }
}
