job "imported" {
  group "consul" {
    count = 0
    service {
      task = "t"
      check {
        type     = "script"
        command  = "/bin/true"
        interval = "5s"
        timeout  = "1s"
      }
      check_restart { limit = 2 }
    }
    task "t" {
      driver      = "raw_exec"
      kill_signal = "SIGHUP"
      config { command = "/bin/true" }
      service {
        check {
          type     = "script"
          command  = "/bin/true"
          interval = "5s"
          timeout  = "1s"
        }
      }
    }
  }
  group "native" {
    count = 0
    network {
      port "http" {}
    }
    service {
      provider = "nomad"
      port     = "http"
      check {
        type     = "tcp"
        interval = "5s"
        timeout  = "1s"
      }
    }
    disconnect { lost_after = "1h" }
    scaling {
      min = 0
      max = 3
    }
    task "t" {
      driver = "raw_exec"
      config { command = "/bin/true" }
    }
  }
}
