# A Nomad on loopback. Without the denylist it would ask cloud metadata addresses.
name                 = "@NODE@"
data_dir             = "@FOLDER@/data"
bind_addr            = "127.0.0.1"
disable_update_check = true

ports {
  http = @HTTP@
  rpc  = @RPC@
  serf = @SERF@
}

advertise {
  http = "127.0.0.1"
  rpc  = "127.0.0.1"
  serf = "127.0.0.1"
}

acl {
  enabled = true
}

server {
  enabled          = true
  bootstrap_expect = 1
}

client {
  enabled           = true
  network_interface = "lo"
  cpu_total_compute = 100000
  memory_total_mb   = 1000000
  min_dynamic_port  = 32100
  max_dynamic_port  = 32700

  options = {
    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean"
    "driver.allowlist"     = "raw_exec"
  }
}

consul {
  address          = "@CONSUL@"
  auto_advertise   = false
  server_auto_join = false
  client_auto_join = false
}

plugin "raw_exec" {
  config {
    enabled = true
  }
}
