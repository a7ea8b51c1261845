# Each launch notes that it ran. The run fills in the @...@ marks.
job "@NAME@" {
  type = "batch"

  periodic {
    crons = ["*/@PERIOD@ * * * * * *"]
  }

  group "app" {
    task "note" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "echo $NOMAD_ALLOC_ID $NOMAD_JOB_ID 0 $$ >>'@JOURNAL@'"]
      }

      resources {
        cpu    = 10
        memory = @MEMORY@
      }
    }
  }
}
