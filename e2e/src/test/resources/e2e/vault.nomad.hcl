# Two instances that hold three kinds of secret. Each start leaves its variables in a file of @FOLDER@,
# and an instance passes only while its database login works.
job "@NAME@" {
  vault {
    role = "@ROLE@"
  }

  group "app" {
    count = 2

    update {
      min_healthy_time = "200ms"
    }

    task "main" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args = ["-c", <<-SCRIPT
          { env; echo "PID=$$"; } > local/start && mv local/start "@FOLDER@/$(date +%s%N)"
          exec sleep 3600
        SCRIPT
        ]
      }

      identity {
        env = true
      }

      service {
        name = "@NAME@"

        check {
          type     = "script"
          command  = "/bin/sh"
          args     = ["-c", "env $(cat secrets/login.env) psql -c 'select 1'"]
          interval = "1s"
          timeout  = "30s"
        }
      }

      template {
        destination = "secrets/login.env"
        env         = true
        splay       = "0s"
        data        = <<-EOT
          {{ with secret "database/creds/@ROLE@" }}
          PGUSER={{ .Data.username }}
          PGPASSWORD={{ .Data.password }}
          {{ end }}
          PGHOST=127.0.0.1
          PGPORT=@PORT@
          PGDATABASE=postgres
          API_KEY={{ with secret "secret/default/@NAME@/api" }}{{ .Data.data.key }}{{ end }}
          KEYS={{ range secrets "secret/default/@NAME@" }}{{ . }}{{ end }}
          OLD={{ with secret "kv1/old" }}{{ .Data.value }}{{ end }}
        EOT
      }

      template {
        destination = "secrets/certificate.pem"
        data        = <<-EOT
          {{ with pkiCert "pki/issue/service" "common_name=@NAME@.example.com" "ttl=1h" }}
          {{ .Cert }}{{ .Key }}
          {{ end }}
        EOT
      }

      resources {
        cpu    = 10
        memory = 64
      }
    }
  }
}
