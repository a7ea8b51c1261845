variable "release" {
  default = "1"
}

job "web" {
  update {
    canary           = 1
    min_healthy_time = "100ms"
  }
  group "app" {
    scaling {
      min = 1
      max = 3
    }
    service {
      name     = "web"
      provider = "nomad"
    }
    task "main" {
      driver = "raw_exec"
      config {
        command = "/bin/sleep"
        args    = ["60${var.release}"]
      }
      action "hello" {
        command = "/bin/true"
      }
    }
  }
}
