job "report" {
  type = "batch"

  parameterized {
    payload       = "required"
    meta_required = ["who"]
    meta_optional = ["why"]
  }

  group "main" {
    count = 1

    task "main" {
      driver = "raw_exec"
      dispatch_payload { file = "input" }

      config {
        command = "/bin/sh"
        args    = ["-c", "cat local/input"]
      }

      resources {
        cpu    = 10
        memory = 16
      }
    }
  }
}
