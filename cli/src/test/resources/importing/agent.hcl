# One machine that is both server and client.
name       = "rack1-a"
datacenter = "fra"
region     = "eu"
data_dir   = "/opt/nomad/data"
bind_addr  = "0.0.0.0"
log_level  = "WARN"

advertise {
  http = "{{ GetPrivateIP }}"
}

acl { enabled = true }

server {
  enabled          = true
  bootstrap_expect = 3
  encrypt          = "gossip-secret"
  job_gc_threshold = "1h30m"
}

client {
  enabled         = true
  servers         = ["10.0.0.1:4647", "10.0.0.2:4647"]
  node_pool       = "edge"
  memory_total_mb = 8192
  cni_path        = "/opt/cni/bin:/usr/lib/cni"

  reserved {
    cpu    = 500
    memory = 512
  }

  meta {
    rack            = "010"
    "connect.Label" = "a: \"b\" # é"
  }

  host_volume "ca_certs" {
    path      = "/etc/ssl/certs"
    read_only = true
  }

  options = {
    "driver.raw_exec.enable" = "1"
  }
}

plugin "docker" {
  config {
    allow_privileged = true
    allow_caps       = ["chown", "net_raw"]

    volumes {
      enabled = true
    }

    auth {
      config = "/root/.docker/config.json"
    }
  }
}

consul {
  address = "127.0.0.1:8501"
  ssl     = true
  token   = "consul-secret"
  ca_file = "/etc/consul/ca.pem"
}

vault {
  enabled = true
  address = "https://vault.example.com:8200"
}

vault {
  name    = "pci"
  enabled = true
  address = "https://pci.example.com:8200"
}

telemetry {
  prometheus_metrics = true
}
