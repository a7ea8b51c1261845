"""Runs PostgreSQL, `steppe server` and `steppe agent` as docs/start/install.md sets them up."""

import base64
import json
import os
import secrets
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from api import Api, Failure, Json, expect

NOBODY = 65534  # PostgreSQL refuses to run as root
AS_NOBODY = ("setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups")
SERVER = "https://127.0.0.1:4646"
START_SECONDS, STOP_SECONDS = 180, 60


def postgres_programs() -> Path:
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    expect(found, "PostgreSQL's programs are not installed")
    return found[-1].resolve().parent


@contextmanager
def daemon(command: list[str], log: Path, ready: str, stop: signal.Signals) -> Iterator[None]:
    """Enter when the program's log says `ready`, and stop it on leaving."""
    with (
        log.open("w") as out,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=out) as process,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while ready not in log.read_text():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise Failure(f"{log.stem} did not start:\n{log.read_text()[-2000:]}")
                time.sleep(0.2)
            yield
        finally:
            process.send_signal(stop)
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def database(folder: Path, password: str) -> Iterator[None]:
    """PostgreSQL with its defaults, so with `fsync` on."""
    programs, home = postgres_programs(), folder / "postgres"
    home.mkdir()
    os.chown(home, NOBODY, NOBODY)
    data = ("-D", str(home / "data"))
    auth = ("-U", "admin", "--auth-local=trust", "--auth-host=scram-sha-256", "-E", "UTF8")
    subprocess.run(
        [*AS_NOBODY, str(programs / "initdb"), *data, *auth],
        cwd=home,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    command = [*AS_NOBODY, str(programs / "postgres"), *data, "-h", "127.0.0.1", "-k", str(home)]
    with daemon(command, folder / "postgres.log", "ready to accept connections", signal.SIGINT):
        subprocess.run(
            [str(programs / "psql"), "-q", "-h", str(home), "-U", "admin", "postgres"],
            input=f"CREATE USER steppe PASSWORD '{password}'; CREATE DATABASE steppe OWNER steppe;",
            text=True,
            check=True,
        )
        yield


def server_settings(folder: Path, secret: Callable[[str, str], str], consul: str) -> Json:
    return {
        "spring.datasource.url": "jdbc:postgresql://127.0.0.1/steppe",
        "spring.datasource.username": "steppe",
        "steppe.database.password-file": str(folder / "database-password"),
        "steppe.variables.key-file": secret("key", base64.b64encode(os.urandom(32)).decode()),
        "steppe.consul.address": consul,
        "steppe.tls.ca-file": str(folder / "steppe-agent-ca.pem"),
        "steppe.tls.cert-file": str(folder / "global-server-steppe.pem"),
        "steppe.tls.key-file": str(folder / "global-server-steppe-key.pem"),
    }


def agent_settings(folder: Path, join_token_file: str, consul: str, capacity: int) -> Json:
    return {
        "steppe.agent.data-dir": str(folder / "node"),
        "steppe.agent.server": SERVER,
        "steppe.agent.join-token-file": join_token_file,
        "steppe.agent.raw-exec": True,
        "steppe.agent.cpu-mhz": capacity,
        "steppe.agent.memory-mb": capacity,
        "steppe.consul.address": consul,
        "steppe.tls.ca-file": str(folder / "steppe-agent-ca.pem"),
    }


@contextmanager
def installed(
    launcher: Path, folder: Path, consul: str, capacity: int, timeout: float
) -> Iterator[Api]:
    """A cluster with TLS and access control, and its API with the first token."""

    def write(name: str, text: str) -> str:
        (folder / name).touch(0o600)
        (folder / name).write_text(text)
        return str(folder / name)

    def role(name: str, settings: Json, ready: str) -> None:
        command = [str(launcher), name, "-config", write(f"{name}.yaml", json.dumps(settings))]
        stack.enter_context(daemon(command, folder / f"{name}.log", ready, signal.SIGTERM))

    folder.chmod(0o711)
    for words in ("tls ca create", "tls cert create -server"):
        subprocess.run(
            [str(launcher), *words.split()], cwd=folder, stdout=subprocess.DEVNULL, check=True
        )
    password = secrets.token_hex(24)
    write("database-password", password)
    with ExitStack() as stack:
        stack.enter_context(database(folder, password))
        role("server", server_settings(folder, write, consul), "The server is ready")
        api = Api(SERVER, timeout, folder / "steppe-agent-ca.pem")
        api.headers["X-Nomad-Token"] = api.call("POST", "/v1/acl/bootstrap", {}).body["SecretID"]
        token = api.call("POST", "/v1/acl/token", {"Type": "node", "ExpirationTTL": "1h"})
        join_token_file = write("join-token", token.body["SecretID"])
        role(
            "agent", agent_settings(folder, join_token_file, consul, capacity), "The node is ready"
        )
        yield api
