job "nightly" {
  type = "batch"
  periodic {
    crons     = ["0 3 29 2 *"]
    time_zone = "Europe/Paris"
  }
  parameterized { meta_optional = ["day"] }
  task "t" {
    driver = "raw_exec"
    config { command = "/bin/true" }
  }
}
