logging.level.dev.steppe: "WARN"
server.address: "0.0.0.0"
steppe.acl.enabled: true
steppe.agent.cni.path: "/opt/cni/bin,/usr/lib/cni"
steppe.agent.datacenter: "fra"
steppe.agent.docker.allow: "privileged,volumes"
steppe.agent.docker.allow-caps: "chown,net_raw"
steppe.agent.docker.auth-config: "/root/.docker"
"steppe.agent.host-volumes[ca_certs]": "/etc/ssl/certs:ro"
steppe.agent.memory-mb: 7680
"steppe.agent.meta[connect.Label]": "a: \"b\" # é"
"steppe.agent.meta[rack]": "010"
steppe.agent.name: "rack1-a"
steppe.agent.pool: "edge"
steppe.agent.raw-exec: true
steppe.consul.address: "https://127.0.0.1:8501"
steppe.consul.ca-file: "/etc/consul/ca.pem"
steppe.retention.child-jobs: "5400s"
steppe.vault.address: "https://vault.example.com:8200"
"steppe.vault.clusters[pci].address": "https://pci.example.com:8200"

# Not carried over:
# Give one IP address, as steppe.agent.address or server.address.
#   advertise.http
# Set what is left as steppe.agent.cpu-mhz, .memory-mb or .disk-mb.
#   client.reserved.cpu
# Name Steppe's servers in steppe.agent.server.
#   client.servers
# A secret is not copied. Save it in a file, and set steppe.consul.token-file.
#   consul.token
# Steppe needs a folder of its own: steppe.agent.data-dir.
#   data_dir
# A cluster is one region, named global.
#   region
# Not needed: servers share a database, and have no Raft or gossip.
#   server.bootstrap_expect
#   server.encrypt
# Metrics are always served, to Prometheus.
#   telemetry.prometheus_metrics

# Left to do:
# The server needs spring.datasource.url, and steppe.variables.key-file.
# Beside a running Nomad, the server needs a server.port that Nomad does not have.
# The agent needs steppe.agent.server, .join-token-file, .address, and a .data-dir of its own.
# Beside a running Nomad client, give the two dynamic ports and memory that do not overlap.
# Containers get the host's network, namespaces or devices only if steppe.agent.docker.allow says so.
