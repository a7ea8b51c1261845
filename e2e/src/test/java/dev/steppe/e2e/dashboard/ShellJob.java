package dev.steppe.e2e.dashboard;

/** A small job that runs a shell script. */
final class ShellJob {
  static final String SLEEP = "exec sleep 3600";

  private ShellJob() {}

  /** {@code ofJob} and {@code ofTask} are further lines of those blocks. */
  static String text(String name, int count, String ofJob, String ofTask, String script) {
    return """
    job "%s" {
      %s
      group "app" {
        count = %d
        ephemeral_disk { size = 110 }
        restart { delay = "100ms" }
        migrate { min_healthy_time = "100ms" }
        task "main" {
          driver = "raw_exec"
          %s
          config {
            command = "/bin/sh"
            args    = ["-c", "%s"]
          }
          resources {
            cpu    = 200
            memory = 512
          }
        }
      }
    }
    """
        .formatted(name, ofJob, count, ofTask, script);
  }

  static String service(String name, int count, String ofTask, String script) {
    return text(name, count, "update { min_healthy_time = \"100ms\" }", ofTask, script);
  }
}
