package dev.steppe.jobspec.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.read.JobReader;
import org.junit.jupiter.api.Test;

class JobHclTest {
  @Test
  void aJobIsWrittenTidilyWithoutItsDefaults() {
    String tidy =
        """
        job "web" {
          datacenters = ["dc1"]

          group "app" {
            count = 2

            restart {
              attempts = 5
            }

            network {
              port "http" {}
            }

            task "server" {
              driver       = "raw_exec"
              kill_timeout = "1m30s"

              config {
                command = "/bin/serve"
                args    = ["${NOMAD_PORT_http}"]
              }

              resources {
                cores = 2
              }
            }
          }
        }
        """;

    assertThat(JobHcl.render(JobReader.read(JobJson.toNomad(JobReader.read(tidy)))))
        .isEqualTo(tidy);
  }
}
