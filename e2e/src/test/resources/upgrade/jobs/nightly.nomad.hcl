job "nightly" {
  type = "batch"

  periodic {
    crons            = ["0 3 1 1 * 2099"]
    time_zone        = "Europe/Berlin"
    prohibit_overlap = true
  }

  group "main" {
    count = 1

    task "main" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "echo done"]
      }

      resources {
        cpu    = 10
        memory = 16
      }
    }
  }
}
