job "added" {
  group "app" {
    network {
      mode = "bridge"
      port "http" {}
    }

    service {
      name = "front"
      port = "http"
    }

    task "main" {
      driver = "docker"

      config {
        image = "web:1"
      }

      vault {}

      service {
        name = "back"
        port = "http"
      }

      secret "db" {
        provider = "nomad"
        path     = "nomad/jobs/added"
      }

      template {
        data        = "{{ key \"a\" }}"
        destination = "local/a"
      }
    }
  }
}
