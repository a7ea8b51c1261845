"""Workloads that plan jobs."""

from functools import partial

from api import Failure, Json, expect
from bench import GROUPS, Bench
from jobs import sleeper


def plan_running(b: Bench, change: bool) -> Json:
    job_id = b.deploy_realistic()["ID"]
    before = b.state(job_id)

    def once(i: int) -> float:
        reply = b.plan(b.web_job(job_id, GROUPS, 2, rev=i if change else 0))
        diff, updates = reply.body["Diff"], reply.body["Annotations"]["DesiredTGUpdates"]
        expect(diff["Type"] == ("Edited" if change else "None"), f"diff is {diff['Type']}")
        expect(not reply.body.get("FailedTGAllocs"), "plan reports failed placements")
        for name in GROUPS:
            got = [updates[name].get(k, 0) for k in ("Place", "Stop", "DestructiveUpdate")]
            replaced = 2 if change and name == "web" else 0
            expect(got == [0, 0, replaced], f"wrong plan for {name}: {updates[name]}")
        if change:
            task = next(g for g in diff["TaskGroups"] if g["Name"] == "web")["Tasks"][0]
            edits = [(f["Name"], f["New"]) for f in task["Fields"] if f["Type"] != "None"]
            expect(edits == [("Env[REV]", str(i))], f"wrong diff: {edits}")
        return reply.seconds

    figures = b.sample("plan", once)
    expect(b.state(job_id) == before, "planning changed the job")
    return figures


def plan_noop(b: Bench) -> Json:
    """Plan an unchanged job: 3 groups, 3 services, 6 checks, 6 running allocations."""
    return plan_running(b, change=False)


def plan_change(b: Bench) -> Json:
    """Plan a different destructive change to that job on every call."""
    return plan_running(b, change=True)


def plan_large(b: Bench) -> Json:
    """Plan new jobs of 100, 1,000 and 10,000 instances. Linear growth is 10 per step.

    The number of nodes matters as much as the count: compare equal clusters only.
    """
    job_id = b.new_id()
    too_big = sleeper(job_id, 1)
    too_big["TaskGroups"][0]["Tasks"][0]["Resources"]["MemoryMB"] = 10**9
    expect(b.plan(too_big).body.get("FailedTGAllocs"), "a task needing a petabyte was placed")

    def once(count: int, rev: int) -> float:
        reply = b.plan(sleeper(job_id, count, rev))
        expect(not reply.body.get("FailedTGAllocs"), f"count {count} does not fit the cluster")
        placed = reply.body["Annotations"]["DesiredTGUpdates"]["app"]["Place"]
        expect(placed == count, f"{placed} placements for a count of {count}")
        return reply.seconds

    figures: Json = {"nodes": sum(n["Status"] == "ready" for n in b.api.get("/v1/nodes"))}
    figures |= b.sample("count100", partial(once, 100))
    figures |= b.sample("count1000", partial(once, 1000))
    figures["growth_to_1000"] = figures["count1000_p50_ms"] / figures["count100_p50_ms"]
    try:  # this can take minutes, so the smaller plans serve as its warm-up
        figures |= b.sample("count10000", partial(once, 10000), warm=False)
        figures["growth_to_10000"] = figures["count10000_p50_ms"] / figures["count1000_p50_ms"]
    except TimeoutError:
        figures["count10000_more_than_s"] = b.api.timeout
    except Failure as error:
        if "job_max_count" not in str(error):
            raise
        figures["count10000_skipped"] = "job_max_count"
    expect(b.api.call("GET", f"/v1/job/{job_id}", allow=[404]).status == 404, "plan made a job")
    return figures
