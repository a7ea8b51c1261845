"""Workloads that register and read jobs."""

import time
from time import perf_counter as now

from api import Json, expect
from bench import CONNECTIONS, MAX_CALLS, Bench, in_parallel, summary
from jobs import sleeper


def resubmit(b: Bench) -> Json:
    """Register an unchanged running job: what each call writes, then how long it takes."""
    job, calls = b.deploy_realistic(), 20
    path, before = f"/v1/job/{job['ID']}", b.state(job["ID"])

    def counters() -> dict[str, int]:
        time.sleep(1)  # let batched writes land
        stored, evals = b.api.get(path), b.api.call("GET", f"{path}/evaluations")
        return {
            "evaluations": len(evals.body),
            "job_versions": stored["Version"],
            "job_index_bumps": stored["ModifyIndex"],
            "evaluation_index_bumps": evals.modify_index,
        }

    first = counters()
    for _ in range(calls):
        b.wait_evals([b.submit(job)])
    figures = {f"{k}_per_call": (v - first[k]) / calls for k, v in counters().items()}
    figures |= b.sample("resubmit", lambda _: b.submit(job).seconds)
    b.wait_evals([b.submit(job)])
    expect(b.state(job["ID"]) == before, "an unchanged job got a new version or new allocations")
    return figures


def register(b: Bench) -> Json:
    """Register 2,000 distinct count=0 jobs over 8 connections: acknowledged and evaluated."""
    for _ in ("warm-up", "measurement"):
        b.clean()
        jobs = [sleeper(b.new_id(), 0) for _ in range(MAX_CALLS)]
        start = now()
        replies = in_parallel(b.submit, jobs)
        acknowledged = now() - start
        b.wait_evals(replies[-CONNECTIONS:])
        evaluated = now() - start
        listed = {j["ID"] for j in b.api.get(f"/v1/jobs?prefix={b.prefix}")}
        expect(listed == set(b.jobs), "the job list differs from what was acknowledged")
    rates = {"jobs_per_s": len(jobs) / acknowledged, "evaluated_per_s": len(jobs) / evaluated}
    rates["evaluated_s"] = evaluated
    return rates | summary("register", [r.seconds for r in replies])


def read(b: Bench) -> Json:
    """Read one job, and list all jobs, with 1,000 registered."""
    jobs = [sleeper(b.new_id(), 0, rev=i) for i in range(1000)]
    b.wait_evals(in_parallel(b.submit, jobs)[-CONNECTIONS:])

    def one(i: int) -> float:
        i %= len(jobs)
        reply = b.api.call("GET", f"/v1/job/{jobs[i]['ID']}")
        expect(reply.body["TaskGroups"][0]["Tasks"][0]["Env"] == {"REV": str(i)}, "wrong job")
        return reply.seconds

    def every(_: int) -> float:
        reply = b.api.call("GET", "/v1/jobs")
        listed = {j["ID"] for j in reply.body if j["JobSummary"]}
        expect(listed >= set(b.jobs), "jobs or their summaries are missing from the list")
        return reply.seconds

    return b.sample("job", one) | b.sample("list", every)
