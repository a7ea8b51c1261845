variable "ports" {
  type    = map(number)
  default = { metrics = 9100, http = 8080 }

  validation {
    condition     = can(var.ports.http)
    error_message = "There must be an http port."
  }
}

variable "tiers" {
  type = list(object({ name = string, count = number, paths = set(string) }))
  default = [
    { name = "web", count = 3, paths = ["/ready", "/live", "/ready"] },
    { name = "admin", count = "1", paths = [] },
  ]
}

variables {
  debug = false
}

locals {
  image = "${local.registry}/shop:${local.version}"
}

locals {
  registry = "registry.example.com"
  version  = join(".", [1, 4, 2])
}

job "shop" {
  dynamic "constraint" {
    for_each = var.debug ? [] : [{ attribute = attr.kernel.name, value = "linux" }]
    content {
      attribute = constraint.value.attribute
      value     = constraint.value.value
    }
  }

  group "first" {
    task "setup" {
      driver = "raw_exec"
      config {
        command = "true"
      }
    }
  }

  dynamic "group" {
    for_each = var.tiers
    iterator = tier
    labels   = ["${tier.key}-${tier.value.name}"]

    content {
      count = tier.value.count

      network {
        dynamic "port" {
          for_each = var.ports
          labels   = [port.key]
          content {
            static = port.value + tier.key
          }
        }
      }

      service {
        name = tier.value.name
        port = "http"
        tags = [for name, number in var.ports : "${name}=${number}"]

        dynamic "check" {
          for_each = tier.value.paths
          content {
            name     = trimprefix(check.key, "/")
            type     = "http"
            path     = check.value
            interval = "${5 * tier.value.count}s"
            timeout  = "2s"
          }
        }
      }

      task "server" {
        driver = "docker"
        config {
          image = local.image
          args  = ["--port", "${NOMAD_PORT_http}"]
          ports = keys(var.ports)
        }

        dynamic "env" {
          for_each = tier.value.count > 1 ? [tier.value.name] : []
          content {
            CLUSTER = upper(env.value)
          }
        }

        dynamic "template" {
          for_each = { "a.yml" = yamlencode(var.ports), "b.json" = jsonencode(tier.value) }
          content {
            destination = "local/${template.key}"
            data        = <<-EOT
              %{~ for line in split("\n", chomp(template.value)) ~}
              ${line}
              %{~ endfor ~}
            EOT
          }
        }
      }
    }
  }
}
