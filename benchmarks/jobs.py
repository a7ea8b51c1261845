"""The jobs that the workloads submit."""

import sys

from api import Json

SECOND = 10**9  # API durations are in nanoseconds


def sleeper(job_id: str, count: int, rev: int = 0) -> Json:
    """A job of `count` /bin/sleep tasks. Changing `rev` is a destructive update."""
    task = {
        "Name": "main",
        "Driver": "raw_exec",
        "Config": {"command": "/bin/sleep", "args": ["900"]},
        "Env": {"REV": str(rev)},
        "Resources": {"CPU": 1, "MemoryMB": 10},
        "LogConfig": {"MaxFiles": 1, "MaxFileSizeMB": 1},
    }
    update = {"MaxParallel": 2, "MinHealthyTime": SECOND, "HealthCheck": "task_states"}
    group = {"Name": "app", "Count": count, "Tasks": [task], "Update": update}
    group["EphemeralDisk"] = {"SizeMB": 10}
    return {"ID": job_id, "Name": job_id, "Type": "service", "TaskGroups": [group]}


def web_group(job_id: str, name: str, count: int, rev: int = 0) -> Json:
    """A group serving HTTP on loopback as the service `<job_id>-<name>`, with two checks."""
    group: Json = sleeper(job_id, count, rev)["TaskGroups"][0]
    task = group["Tasks"][0]
    args = ["-m", "http.server", "-b", "127.0.0.1", "${NOMAD_PORT_http}"]
    task["Config"] = {"command": sys.executable, "args": args}
    task["Resources"] = {"CPU": 50, "MemoryMB": 64}
    task["Env"] |= {f"SETTING_{i}": f"value-{i}" for i in range(10)}
    timing = {"Interval": SECOND, "Timeout": SECOND}
    service = {
        "Name": f"{job_id}-{name}",
        "Provider": "consul",
        "Address": "127.0.0.1",
        "PortLabel": "http",
        "Tags": ["bench", name],
        "Checks": [
            {"Name": "ready", "Type": "http", "Path": "/", **timing},
            {"Name": "alive", "Type": "tcp", **timing},
        ],
    }
    # An explicit version constraint replaces the implicit one that old Consul agents fail.
    old_consul = {"LTarget": "${attr.consul.version}", "Operand": "semver", "RTarget": ">= 1.7.0"}
    return group | {
        "Name": name,
        "Meta": {"tier": name},
        "Constraints": [old_consul],
        "Networks": [{"DynamicPorts": [{"Label": "http"}]}],
        "Services": [service],
    }
