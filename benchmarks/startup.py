"""How soon `steppe dev` is ready and a client command ends, with the launcher's cache filled."""

import os
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from api import Json, expect
from dev_mode import dev_mode

DEV_RUNS, CLIENT_RUNS = 3, 7
CACHE_SECONDS = 180


def await_cached(command: str) -> None:
    """Wait for the work that the first run of a command leaves in the background."""
    cache, deadline = Path(os.environ["STEPPE_CLASS_CACHE"]), time.monotonic() + CACHE_SECONDS
    while not any(cache.glob(f"*/*.{command}.list")):
        expect(time.monotonic() < deadline, f"the classes of {command} were not cached")
        time.sleep(0.2)


def timed(launcher: Path, arguments: list[str], answer: str) -> float:
    begin = time.perf_counter()
    done = subprocess.run([launcher, *arguments], capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - begin
    expect(answer in done.stdout, f"{' '.join(arguments)}: {done.stdout}{done.stderr}")
    return seconds


def client_commands(launcher: Path) -> dict[str, float]:
    example = str(launcher.parent / "examples/hello.nomad.hcl")
    commands = {
        "job-run": (["job", "run", example], "no changes"),
        "job-plan": (["job", "plan", "-var", "greeting=Hi", example], "will change"),
        "job-status": (["job", "status", "hello"], "running"),
        "node-status": (["node", "status"], "ready"),
    }
    timed(launcher, ["job", "run", example], "successful")
    for name, command in commands.items():
        timed(launcher, *command)
        await_cached(name)
    medians = {
        f"{name.replace('-', '_')}_s": statistics.median(
            timed(launcher, *command) for _ in range(CLIENT_RUNS)
        )
        for name, command in commands.items()
    }
    timed(launcher, ["job", "stop", "-purge", "hello"], "hello")
    return medians | {"client_command_s": max(medians.values())}


def startup(launcher: Path) -> Json:
    with TemporaryDirectory() as folder:
        data, starts = Path(folder, "data"), []
        with dev_mode(launcher, data):
            await_cached("dev")
            clients = client_commands(launcher)
        for _ in range(DEV_RUNS):
            begin = time.perf_counter()
            with dev_mode(launcher, data):
                starts.append(time.perf_counter() - begin)
    return {"dev_ready_s": statistics.median(starts)} | clients
