job "on-demand" {
  type = "batch"
  parameterized {}
  task "main" {
    driver = "raw_exec"
    config { command = "/bin/true" }
  }
}
