"""The workload that weighs a scheduler with its tasks."""

import os
import time
from collections import Counter
from pathlib import Path

from api import Json, expect
from bench import Bench
from jobs import sleeper

TASKS = 100
SETTLING_SECONDS = 2


def field(file: Path, name: str) -> str:
    """The first word after `name:` in one of a process's files."""
    lines = file.read_text().splitlines()
    return next(line.split()[1] for line in lines if line.startswith(f"{name}:"))


def own_ancestry() -> set[int]:
    pids, pid = set(), os.getpid()
    while pid:
        pids.add(pid)
        pid = int(field(Path(f"/proc/{pid}/status"), "PPid"))
    return pids


def scheduler_processes() -> list[tuple[str, int]]:
    """The name and PSS, in kB, of all in this process namespace but Consul and the benchmark."""
    benchmark, found = own_ancestry(), []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            name = (folder / "comm").read_text().strip()
            if name != "consul" and int(folder.name) not in benchmark:
                found.append((name, int(field(folder / "smaps_rollup", "Pss"))))
        except (FileNotFoundError, ProcessLookupError):
            continue  # it has just ended
    return found


def memory(b: Bench) -> Json:
    """Sum the proportional set size of the scheduler's processes while 100 sleep tasks run."""
    job_id = b.new_id()
    b.submit(sleeper(job_id, TASKS))
    b.wait_running(job_id, TASKS)
    time.sleep(SETTLING_SECONDS)
    processes = scheduler_processes()
    tasks = sum(name == "sleep" for name, _ in processes)
    expect(tasks == TASKS, f"{tasks} sleep processes for a count of {TASKS}")
    by_program: Counter[str] = Counter()
    for name, kilobytes in processes:
        by_program[name] += kilobytes
    figures: Json = {"pss_mb": by_program.total() / 1024, "processes": len(processes)}
    return figures | {f"{name}_mb": kb / 1024 for name, kb in by_program.most_common()}
