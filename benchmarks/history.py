"""Measures a job's plan and page after a few releases and after many, on a 256 MB heap."""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

from api import Api, Json, expect
from dev_mode import dev_mode

LAUNCHER = Path(__file__).resolve().parent.parent / "steppe"
PORT = 19750
ADDRESS = f"http://127.0.0.1:{PORT}"
FEW = 50
WARM_UP = 10
SAMPLES = 30

# 100 KB, which PostgreSQL cannot compress much.
PADDING = {f"PART_{n}": random.Random(n).randbytes(2500).hex() for n in range(20)}


def request(job: str, release: int, every: int = FEW) -> Json:
    task = {
        "Name": "main",
        "Driver": "raw_exec",
        "Config": {"command": "/bin/sleep", "args": ["3600"]},
        "Env": {**PADDING, "RELEASE": str(release // every)},
        "KillTimeout": 5_000_000_000 + release,
        "Resources": {"CPU": 1, "MemoryMB": 10},
    }
    group = {"Name": "main", "Update": {"MinHealthyTime": 1}, "Tasks": [task]}
    return {"Job": {"ID": job, "TaskGroups": [group]}, "Diff": True}


def release(api: Api, job: str, times: int, every: int = FEW) -> None:
    """One in `every` replaces the job's instance and is waited for. The rest are in place."""
    for number in range(times):
        api.call("PUT", "/v1/jobs", request(job, number, every))
        if number % every == 0 or number == times - 1:
            api.wait(f"/v1/job/{job}/deployment", lambda found: found["Status"] == "successful")


def plan(api: Api, job: str) -> None:
    answer = api.call("PUT", f"/v1/job/{job}/plan", request(job, -1)).body
    expect(answer["Diff"]["Type"] == "Edited", "the plan shows no change")


def page(job: str) -> None:
    with urllib.request.urlopen(f"{ADDRESS}/ui/jobs/{job}@default") as answer:
        expect(b'id="versions"' in answer.read(), "the page has no versions")


def compare(name: str, call: Callable[[str], None]) -> None:
    """Takes the jobs in turn, so that all meet the same JVM and the same machine."""
    seconds: dict[str, list[float]] = {"young": [], "busy": [], "old": []}
    for _ in range(WARM_UP + SAMPLES):
        for job, taken in seconds.items():
            start = time.perf_counter()
            call(job)
            taken.append(time.perf_counter() - start)
    medians = (statistics.median(taken[WARM_UP:]) * 1000 for taken in seconds.values())
    print(f"| {name} |", *(f"{median:.0f} ms |" for median in medians), flush=True)


def history(client: str, releases: int) -> None:
    start = time.perf_counter()
    command = [client, "job", "history", "-address", ADDRESS, "old"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    versions = sum(line.startswith("Version") for line in printed.splitlines())
    expect(versions == releases, f"{client} lists {versions} versions")
    print(f"`{Path(client).name} job history`: {time.perf_counter() - start:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--releases", type=int, default=5000)
    releases = parser.parse_args().releases
    nomad = shutil.which("nomad")
    expect(nomad, "nomad is not on PATH")
    os.environ["STEPPE_JAVA_OPTS"] = "-Xmx256m"
    with tempfile.TemporaryDirectory() as folder:
        # As root, dev mode's PostgreSQL runs as another user.
        Path(folder).chmod(0o711)
        with dev_mode(LAUNCHER, Path(folder) / "dev", "-port", str(PORT), "-nodes", "1"):
            api = Api(ADDRESS, timeout=120)
            release(api, "young", FEW)
            # Its page has as many rows as the old job's.
            release(api, "busy", FEW, every=1)
            release(api, "old", releases)
            print(f"| | After {FEW} releases | After {FEW} replacements | After {releases:,} |")
            print("|---|---|---|---|", flush=True)
            compare("Plan of a release", lambda job: plan(api, job))
            compare("The job's page", page)
            for client in (str(nomad), str(LAUNCHER)):
                history(client, releases)


if __name__ == "__main__":
    main()
