# A batch job that is launched every five minutes, and never twice at once.
#
#   ./steppe job run examples/periodic.nomad.hcl
#   ./steppe job periodic force disk-report
#   ./steppe job status disk-report

job "disk-report" {
  type = "batch"

  periodic {
    crons            = ["*/5 * * * *"]
    time_zone        = "Europe/Berlin"
    prohibit_overlap = true
  }

  group "report" {
    task "df" {
      driver = "raw_exec"

      config {
        command = "df"
        args    = ["-h", "."]
      }

      resources {
        cpu    = 50
        memory = 32
      }
    }
  }
}
