"""Measures one scheduler and prints its figures as JSON: side.py nomad|steppe WORKLOAD...

It runs under scripts/with-nomad, which provides Consul, and Nomad on Nomad's side.
"""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from api import ERRORS, Api, Json
from bench import Bench
from installed import installed
from memory import memory
from planning import plan_change, plan_large, plan_noop
from registering import read, register, resubmit
from running import fanout, rollout, start, stop
from warming import warm_up

ROOT = Path(__file__).resolve().parent.parent
LAUNCHER = ROOT / "steppe"
SCHEDULER, CONSUL = "http://127.0.0.1:4646", "http://127.0.0.1:8500"
CAPACITY = 1_000_000  # MHz and MB, as scripts/with-nomad advertises
TIMEOUT_SECONDS = 60  # for each request and each wait
WARMUP_SECONDS = SAMPLE_SECONDS = 5

# The last four leave something behind: evaluations, or a timed-out plan still being computed.
ORDER = (
    *(plan_noop, plan_change, start, stop, rollout, fanout, memory),
    *(read, resubmit, register, plan_large),
)
WORKLOADS: dict[str, Callable[[Bench], Json]] = {w.__name__: w for w in ORDER}


def recorded(name: str, measure: Callable[[], Json]) -> Json:
    """The figures, or the error that takes their place."""
    try:
        figures = measure()
    except ERRORS as error:
        figures = {"error": f"{type(error).__name__}: {error}"}
    figures = {k: round(v, 2) if isinstance(v, float) else v for k, v in figures.items()}
    print(f"  {name:12}" + " ".join(f"{k}={v}" for k, v in figures.items()), file=sys.stderr)
    return figures


def run(b: Bench, name: str) -> Json:
    try:
        return WORKLOADS[name](b) | {"load": os.getloadavg()[0]}
    finally:
        b.clean()


def run_all(api: Api, names: list[str]) -> Json:
    b = Bench(api, Api(CONSUL, TIMEOUT_SECONDS), WARMUP_SECONDS, SAMPLE_SECONDS)
    warm_up(b)
    return {name: recorded(name, partial(run, b, name)) for name in WORKLOADS if name in names}


def measure(side: str, names: list[str]) -> Json:
    if side == "nomad":
        return run_all(Api(SCHEDULER, TIMEOUT_SECONDS), names)
    with (
        TemporaryDirectory() as folder,
        installed(LAUNCHER, Path(folder), CONSUL, CAPACITY, TIMEOUT_SECONDS) as api,
    ):
        return run_all(api, names)


if __name__ == "__main__":
    if "WITH_NOMAD_INSIDE" not in os.environ:
        sys.exit("Run scripts/benchmark, which gives each side a network of its own.")
    side, *workloads = sys.argv[1:]
    print(json.dumps(measure(side, workloads)))
