job "everywhere" {
  type        = "system"
  datacenters = ["elsewhere"]
  update { max_parallel = 2 }
  task "t" {
    driver = "raw_exec"
    config { command = "/bin/true" }
  }
}
