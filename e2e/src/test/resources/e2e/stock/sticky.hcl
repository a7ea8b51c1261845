job "sticky" {
  group "app" {
    update { min_healthy_time = "100ms" }
    volume "data" {
      type   = "host"
      source = "data"
      sticky = true
    }
    task "main" {
      driver = "raw_exec"
      config {
        command = "/bin/sleep"
        args    = ["600"]
      }
    }
  }
}
