# A service whose task notes its start and accepts connections. The run fills in the @...@ marks.
job "@NAME@" {
  group "app" {
    count = @COUNT@

    network {
      port "tcp" {}
    }

    update {
      max_parallel     = 3
      min_healthy_time = "500ms"
      canary           = 1
      auto_promote     = true
    }

    service {
      name = "@NAME@"
      port = "tcp"
      tags = ["write-@SERIAL@"]

      check {
        type     = "tcp"
        interval = "1s"
        timeout  = "@TIMEOUT@s"
      }
    }

    task "listen" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args = ["-c", <<-SCRIPT
          echo "$NOMAD_ALLOC_ID $NOMAD_JOB_ID @RELEASE@ $$" >>"@JOURNAL@"
          exec perl -MIO::Socket::INET -e '
            $s = IO::Socket::INET->new(LocalAddr => shift, Listen => 99, ReuseAddr => 1) or die $!;
            $s->accept while 1' "$NOMAD_ADDR_tcp" "$NOMAD_ALLOC_ID"
        SCRIPT
        ]
      }

      resources {
        cpu    = 10
        memory = @MEMORY@
      }
    }
  }
}
