job "nightly" {
  type = "batch"
  periodic { crons = ["0 0 29 2 *"] }
  task "main" {
    driver = "raw_exec"
    config { command = "/bin/true" }
  }
}
