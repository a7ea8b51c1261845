"""What the workloads share: submitting, waiting, sampling and cleaning up."""

import itertools
import math
import statistics
import time
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from time import perf_counter as now
from typing import Any, TypeVar

from api import Api, Json, Reply, expect
from jobs import sleeper, web_group

T = TypeVar("T")

MAX_CALLS = 2000  # per warm-up and per measurement
CONNECTIONS = 8
GROUPS = ("web", "api", "worker")


def in_parallel(action: Callable[[T], Any], items: Iterable[T]) -> list[Any]:
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        return list(pool.map(action, items))


def running(allocs: list[Json]) -> list[Json]:
    return [a for a in allocs if (a["DesiredStatus"], a["ClientStatus"]) == ("run", "running")]


def summary(name: str, seconds: list[float]) -> Json:
    """Median, and p99 where there are enough samples for one (otherwise the maximum)."""
    ms = sorted(1000 * s for s in seconds)
    tail = "p99" if len(ms) >= 100 else "max"
    return {
        f"{name}_p50_ms": statistics.median(ms),
        f"{name}_{tail}_ms": ms[math.ceil(0.99 * len(ms)) - 1],
        f"{name}_n": len(ms),
    }


@dataclass
class Bench:
    api: Api
    consul: Api
    warmup: float
    seconds: float
    prefix: str = field(default_factory=lambda: f"apibench-{uuid.uuid4().hex[:6]}")
    jobs: dict[str, bool] = field(default_factory=dict)  # job ID -> has allocations

    def new_id(self) -> str:
        return f"{self.prefix}-{uuid.uuid4().hex[:10]}"

    def web_job(self, job_id: str, names: Iterable[str], count: int, rev: int = 0) -> Json:
        groups = [web_group(job_id, n, count, rev if n == "web" else 0) for n in names]
        return sleeper(job_id, 0) | {"TaskGroups": groups}

    def submit(self, job: Json) -> Reply:
        self.jobs[job["ID"]] = any(g["Count"] for g in job["TaskGroups"])
        return self.api.call("POST", "/v1/jobs", {"Job": job})

    def plan(self, job: Json) -> Reply:
        return self.api.call("POST", f"/v1/job/{job['ID']}/plan", {"Job": job, "Diff": True})

    def wait_running(self, job_id: str, count: int) -> list[Json]:
        allocs = self.api.wait(f"/v1/job/{job_id}/allocations", lambda a: len(running(a)) >= count)
        expect(len(allocs) == count, f"{len(allocs)} allocations for a count of {count}")
        expect(len({a["Name"] for a in allocs}) == count, "duplicate allocation names")
        return running(allocs)

    def wait_deployed(self, job_id: str, version: int) -> None:
        def ended(d: Json | None) -> bool:
            final = ("successful", "failed", "cancelled")
            return d is not None and d["JobVersion"] == version and d["Status"] in final

        status = self.api.wait(f"/v1/job/{job_id}/deployment", ended)["Status"]
        expect(status == "successful", f"deployment {status}")

    def wait_evals(self, replies: list[Reply]) -> None:
        for eval_id in filter(None, (r.body["EvalID"] for r in replies)):
            self.api.wait(f"/v1/evaluation/{eval_id}", lambda e: e["Status"] != "pending")

    def state(self, job_id: str) -> tuple[int, list[str]]:
        """The job's version and running allocations."""
        allocs = running(self.api.get(f"/v1/job/{job_id}/allocations"))
        return self.api.get(f"/v1/job/{job_id}")["Version"], sorted(a["ID"] for a in allocs)

    def deploy_realistic(self) -> Json:
        job = self.web_job(self.new_id(), GROUPS, 2)
        self.submit(job)
        self.wait_deployed(job["ID"], 0)
        self.wait_running(job["ID"], 6)
        return job

    def sample(self, name: str, once: Callable[[int], float], warm: bool = True) -> Json:
        """Call `once` (with a fresh number each time) to warm up, then to measure."""
        numbers = itertools.count(1)

        def phase(seconds: float) -> list[float]:
            deadline, times = now() + seconds, [once(next(numbers))]
            while now() < deadline and len(times) < MAX_CALLS:
                times.append(once(next(numbers)))
            return times

        if warm:
            phase(self.warmup)
        return summary(name, phase(self.seconds))

    def trials(self, once: Callable[[], dict[str, float]], warm: int, runs: int) -> Json:
        """Repeat a scenario, after pauses spread over 1 s: Nomad reports status on a 1 s tick."""
        rows = []
        for i in range(warm + runs):
            time.sleep(max(0, i - warm) / runs)
            rows.append(once())
            self.clean()
        summaries = [summary(name, [row[name] for row in rows[warm:]]) for name in rows[0]]
        return {key: value for s in summaries for key, value in s.items()}

    def clean(self) -> None:
        """Purge our jobs, letting their tasks end first so they cannot disturb what follows."""

        def ended(allocs: list[Json]) -> bool:
            return all(a["ClientStatus"] not in ("pending", "running") for a in allocs)

        def purge(job_id: str) -> Reply:
            path = f"/v1/job/{job_id}"
            try:
                if self.jobs[job_id] and self.api.call("DELETE", path, allow=[404]).status == 200:
                    self.api.wait(f"{path}/allocations", ended)
            finally:
                reply = self.api.call("DELETE", f"{path}?purge=true", allow=[404])
                del self.jobs[job_id]
            return reply

        replies = in_parallel(purge, list(self.jobs))
        self.wait_evals([r for r in replies[-CONNECTIONS:] if r.status == 200])
