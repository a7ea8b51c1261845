# A cluster that is installed as docs/start/install.md says, in namespaces that end with the script that sources this.

# shellcheck source=scripts/toolchain.sh
source "${BASH_SOURCE[0]%/*}/toolchain.sh"

# How many seconds `await` waits.
patience=300

# need PROGRAM...
need() {
  local program
  for program in "$@"; do
    command -v "$program" >/dev/null || die "This needs $program."
  done
}

# enter_trial [ARCHIVE]: runs the script again in new namespaces, and there returns in $work, with the archive unpacked.
enter_trial() {
  local postgres=(/usr/lib/postgresql/*/bin)
  if [[ -z ${STEPPE_TRIAL_ARCHIVE:-} ]]; then
    ((EUID == 0)) || die "This needs root, to make network namespaces."
    command -v consul >/dev/null || installed consul || conda_install consul consul ||
      die "This needs Consul on PATH, or micromamba to install it."
    PATH=$PATH:$steppe_cache/consul/bin:${postgres[-1]}
    need ip curl jq openssl perl initdb psql setpriv
    find_jdk
    if (($# == 0)); then
      maven --batch-mode --quiet --file "$root/pom.xml" -Dmaven.test.skip --projects :cli --also-make package
      set -- "$root"/cli/target/steppe-*.tar.gz
    fi
    work=$(mktemp -d "${TMPDIR:-/tmp}/steppe-trial.XXXXXX")
    chmod 755 "$work"
    # Removed from outside, once the namespaces have ended and nothing writes there.
    JAVA_HOME=$jdk STEPPE_TRIAL_WORK=$work STEPPE_TRIAL_ARCHIVE=$(realpath "$1") \
      unshare --net --pid --mount-proc --kill-child bash "$0" || die "The logs and data are in $work"
    rm -rf "$work"
    exit
  fi

  work=$STEPPE_TRIAL_WORK
  cd "$work"
  unset "${!NOMAD_@}" "${!CONSUL_@}" "${!SPRING_@}" {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
  mkdir opt && tar -xzf "$STEPPE_TRIAL_ARCHIVE" --strip-components=1 -C opt
  steppe=$work/opt/bin/steppe
  consul_root=$(</proc/sys/kernel/random/uuid)
  export NOMAD_ADDR=https://10.0.0.5:4646 NOMAD_CACERT=$work/steppe-agent-ca.pem
}

# on MACHINE COMMAND...
on() { ip netns exec "$@"; }
api() { on server curl -fsS --cacert "$NOMAD_CACERT" -H "X-Nomad-Token: ${NOMAD_TOKEN:-}" "$NOMAD_ADDR/v1/$1" "${@:2}"; }
consul_api() { on server curl -fsS -H "X-Consul-Token: $consul_root" "http://127.0.0.1:8500/v1/$1" "${@:2}"; }
sql() { on database psql -h "$work/database" -U admin -d postgres -qAtc "$1"; }
secret_id() { awk '/^Secret ID/ {print $NF}'; }

# await WHAT COMMAND...
await() {
  local deadline=$((SECONDS + patience))
  until "${@:2}" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || die "Gave up waiting for $1."
    sleep 1
  done
}

# plug MACHINE BRIDGE ADDRESS
plug() {
  ip link add "${1:0:6}-$2" type veth peer name "$2" netns "$1"
  ip link set "${1:0:6}-$2" master "$2" up
  ip -n "$1" address add "$3/24" dev "$2"
  ip -n "$1" link set "$2" up
}

# make_machines MACHINE...: the database and the server, and others that are yet to be plugged in.
make_machines() {
  local name
  mount -t tmpfs none /run
  for name in lan back; do ip link add name "$name" up type bridge; done
  for name in database server "$@"; do
    mkdir "$name"
    ip netns add "$name"
    ip -n "$name" link set lo up
  done
  plug database back 10.1.0.2
  plug server back 10.1.0.1
  plug server lan 10.0.0.5
}

start_database() {
  local as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  chown 65534 database
  "${as_nobody[@]}" initdb -D database/data -U admin --auth-local=trust --auth-host=reject --no-sync >database.log
  echo 'host steppe steppe all scram-sha-256' >database/data/pg_hba.conf
  echo 'local all admin trust' >>database/data/pg_hba.conf
  on database "${as_nobody[@]}" postgres -D database/data -h 10.1.0.2 -k "$work/database" >>database.log 2>&1 &
  await PostgreSQL sql 'SELECT 1'
  openssl rand -hex 16 >server/database-password
  sql "CREATE USER steppe PASSWORD '$(<server/database-password)'"
  sql 'CREATE DATABASE steppe OWNER steppe'
}

# configure_consul MACHINE ADDRESS: writes MACHINE/consul.hcl.
configure_consul() {
  cat >"$1/consul.hcl" <<END
node_name = "$1"
bind_addr = "$2"
retry_join = ["10.0.0.5"]
retry_interval = "1s"
disable_update_check = true
primary_datacenter = "dc1"
acl { enabled = true, default_policy = "deny", tokens { master = "$consul_root", agent = "$consul_root" } }
END
}

# start_consul MACHINE ADDRESS FLAG...
start_consul() {
  configure_consul "$1" "$2"
  on "$1" consul agent -config-file "$1/consul.hcl" -data-dir "$1/consul" "${@:3}" >"$1/consul.log" 2>&1 &
}

# consul_token NAME RULE...: prints a new token.
consul_token() {
  jq -n --arg name "$1" --arg rules "$(printf '%s\n' "${@:2}")" '{Name: $name, Rules: $rules}' |
    consul_api acl/policy -X PUT -d @- >/dev/null
  consul_api acl/token -X PUT -d "{\"Policies\": [{\"Name\": \"$1\"}]}" | jq -r .SecretID
}

start_server() {
  "$steppe" tls ca create >/dev/null
  "$steppe" tls cert create -server -additional-ipaddress 10.0.0.5 >/dev/null
  openssl rand -base64 32 >server/variables.key
  await Consul consul_api acl/policies
  consul_token server 'service "steppe" { policy = "write" }' >server/consul-token
  cat >server/server.yaml <<END
server.address: 10.0.0.5
spring.datasource:
  url: jdbc:postgresql://10.1.0.2/steppe
  username: steppe
steppe:
  database.password-file: $work/server/database-password
  variables.key-file: $work/server/variables.key
  consul: {address: "http://127.0.0.1:8500", token-file: $work/server/consul-token}
  tls:
    ca-file: $NOMAD_CACERT
    cert-file: $work/global-server-steppe.pem
    key-file: $work/global-server-steppe-key.pem
END
  on server "$steppe" server -config server/server.yaml >server/steppe.log 2>&1 &
  await "the server" grep -q 'The server is ready' server/steppe.log
  NOMAD_TOKEN=$(on server "$steppe" acl bootstrap | secret_id)
  export NOMAD_TOKEN
  on server "$steppe" acl token create -type=node -ttl 1h | secret_id >join-token
}

# configure_node MACHINE ADDRESS SETTINGS DATA: writes the agent's files into MACHINE/, which the node sees as SETTINGS.
configure_node() {
  consul_token "$1" 'service_prefix "" { policy = "write" }' 'node_prefix "" { policy = "read" }' \
    "agent \"$1\" { policy = \"read\" }" >"$1/consul-token"
  consul_token "$1-templates" 'key_prefix "web/" { policy = "read" }' >"$1/template-token"
  cp join-token "$NOMAD_CACERT" "$1"
  cat >"$1/agent.yaml" <<END
steppe:
  agent:
    data-dir: $4
    name: $1
    address: $2
    listener.port: 4647
    server: consul://steppe
    join-token-file: $3/join-token
    raw-exec: true
    docker.enabled: false
  consul:
    address: http://127.0.0.1:8500
    token-file: $3/consul-token
    template-token-file: $3/template-token
  monitor: {bind: $2, port: 4649}
  tls.ca-file: $3/steppe-agent-ca.pem
END
}
