job "crash" {
  type = "batch"

  group "main" {
    restart { attempts = 0 }

    reschedule {
      attempts       = 1
      interval       = "24h"
      delay          = "5s"
      delay_function = "constant"
    }

    task "main" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "exit 3"]
      }

      resources {
        cpu    = 10
        memory = 16
      }
    }
  }
}
