variable "release" {
  default = "2"
}

job "worker" {
  update { min_healthy_time = "100ms" }

  group "main" {
    count = 2

    task "main" {
      driver = "raw_exec"
      env { RELEASE = var.release }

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
