"""Work that each side gets before anything is timed, so that a JVM has compiled its code."""

import itertools
from time import perf_counter as now

from bench import Bench, in_parallel
from jobs import sleeper
from running import serve

SECONDS = 120


def warm_up(b: Bench) -> None:
    """Plan, register, run and stop jobs for the same time on either side."""
    deadline = now() + SECONDS
    for rev in itertools.takewhile(lambda _: now() < deadline, itertools.count()):
        job_id, _ = serve(b)
        in_parallel(b.plan, [b.web_job(job_id, ["web"], 2, rev + i) for i in range(50)])
        in_parallel(b.submit, [sleeper(b.new_id(), 0) for _ in range(50)])
        job_id = b.new_id()
        b.submit(sleeper(job_id, 10))
        b.wait_running(job_id, 10)
        b.clean()
