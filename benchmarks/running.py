"""Workloads that start, replace and stop tasks."""

import statistics
import time
from datetime import datetime
from time import perf_counter as now

from api import Json, expect
from bench import Bench
from jobs import SECOND, sleeper


def serve(b: Bench) -> tuple[str, dict[str, float]]:
    """Run one web server; return its job ID and the times to registered and passing in Consul."""
    job_id = b.new_id()
    path, start = f"/v1/health/service/{job_id}-web", now()

    def passing(entries: list[Json]) -> bool:
        checks = [c["Status"] for e in entries for c in e["Checks"] if c["ServiceID"]]
        return checks == ["passing", "passing"]

    b.submit(b.web_job(job_id, ["web"], 1))
    b.consul.wait(path, bool)
    registered = now() - start
    b.consul.wait(path, passing)
    return job_id, {"consul_registered": registered, "consul_passing": now() - start}


def start(b: Bench) -> Json:
    """Submit to running. `task_started` is the server's own stamp, the rest is observed.

    Consul delays each first check by up to its 1 s interval, so `consul_passing` is noisy.
    """

    def once() -> dict[str, float]:
        job_id, wall, begin = b.new_id(), time.time(), now()
        b.submit(sleeper(job_id, 1))
        task = b.wait_running(job_id, 1)[0]["TaskStates"]["main"]
        seen, started = now() - begin, datetime.fromisoformat(task["StartedAt"]).timestamp()
        return {"running": seen, "task_started": started - wall}

    figures = b.trials(once, warm=5, runs=10)
    return figures | b.trials(lambda: serve(b)[1], warm=2, runs=10)


def fanout(b: Bench) -> Json:
    """Submit 100 sleep tasks and wait until all run."""
    for count in (20, 100):  # the first round is the warm-up
        b.clean()
        job_id, begin = b.new_id(), now()
        b.submit(sleeper(job_id, count))
        b.wait_running(job_id, count)
    return {"all_running_s": now() - begin}


def rollout(b: Bench) -> Json:
    """Replace 10 instances two at a time, each healthy for 1 s: the floor is 5 s."""
    job_id, walls = b.new_id(), []
    b.submit(sleeper(job_id, 10))
    b.wait_deployed(job_id, 0)
    for version in range(1, 5):  # the first is the warm-up
        old, begin = b.state(job_id)[1], now()
        b.submit(sleeper(job_id, 10, rev=version))
        b.wait_deployed(job_id, version)
        walls.append(now() - begin)
        allocs = b.api.get(f"/v1/job/{job_id}/allocations")
        new = [a for a in allocs if a["ClientStatus"] == "running"]
        expect([a["JobVersion"] for a in new] == [version] * 10, "not 10 at the new version")
        expect(not any(a["ID"] in old for a in new), "an instance was not replaced")
        born = sorted(a["CreateTime"] for a in new)
        paced = all(born[i + 2] - born[i] >= SECOND for i in range(8)) and walls[-1] >= 5
        expect(paced, "max_parallel or min_healthy_time was not respected")
    wall = statistics.median(walls[1:])
    return {"wall_p50_s": wall, "wall_max_s": max(walls[1:]), "overhead_s": wall - 5}


def stop(b: Bench) -> Json:
    """Stop a passing service and wait until Consul no longer lists it."""

    def once() -> dict[str, float]:
        job_id, _ = serve(b)
        b.wait_running(job_id, 1)
        begin = now()
        b.api.call("DELETE", f"/v1/job/{job_id}")
        b.consul.wait(f"/v1/health/service/{job_id}-web", lambda entries: not entries)
        return {"consul_gone": now() - begin}

    return b.trials(once, warm=2, runs=10)
