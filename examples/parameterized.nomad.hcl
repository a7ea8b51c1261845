# A batch job that runs each time it is dispatched, with the metadata and payload it is given.
#
#   ./steppe job run examples/parameterized.nomad.hcl
#   ./steppe job dispatch -meta title=Licence word-count LICENSE
#   ./steppe job status word-count

job "word-count" {
  type = "batch"

  parameterized {
    payload       = "required"
    meta_required = ["title"]
  }

  group "count" {
    task "wc" {
      driver = "raw_exec"

      dispatch_payload {
        file = "text"
      }

      config {
        command = "/bin/sh"
        args = ["-c", <<-SCRIPT
          echo "$NOMAD_META_title has" $(wc -w < "$NOMAD_TASK_DIR/text") words
        SCRIPT
        ]
      }

      resources {
        cpu    = 50
        memory = 32
      }
    }
  }
}
