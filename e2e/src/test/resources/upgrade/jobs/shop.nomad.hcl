variable "release" {
  default = "2"
}

job "shop" {
  namespace = "shop"

  group "main" {
    count = 2

    update {
      canary           = 1
      min_healthy_time = "100ms"
    }

    service {
      name        = "shop"
      tags        = ["live"]
      canary_tags = ["canary"]
      canary_meta { stage = "canary" }
    }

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
