"""Steppe's targets, and the table that holds a run's figures against them."""

import operator
from typing import Literal, NamedTuple

from api import Json

COMPARISONS = {"at most": operator.le, "at least": operator.ge, "under": operator.lt}


class Target(NamedTuple):
    title: str
    workload: str
    figure: str
    unit: str
    comparison: Literal["at most", "at least", "under"]
    limit: float
    # What the limit applies to: Steppe's figure over Nomad's, or this figure of Steppe's.
    own_figure: str = ""
    own_unit: str = ""


TARGETS = (
    Target("Submit to seen running", "start", "running_p50_ms", "ms", "at most", 0.25),
    Target(
        "Rollout of 10, time above the 5 s floor", "rollout", "overhead_s", "s", "at most", 0.15
    ),
    Target("100 tasks to running", "fanout", "all_running_s", "s", "at most", 0.2),
    Target("Memory (PSS) with 100 tasks", "memory", "pss_mb", "MB", "at most", 0.15),
    Target("Plan of 1,000 new instances", "plan_large", "count1000_p50_ms", "ms", "at most", 0.05),
    Target(
        *("Plan of 10,000", "plan_large", "count10000_p50_ms", "ms", "under", 15),
        own_figure="growth_to_10000",
        own_unit="times the plan of 1,000",
    ),
    Target("Plan of a small job, unchanged", "plan_noop", "plan_p50_ms", "ms", "at most", 2),
    Target("Plan of a small job, changed", "plan_change", "plan_p50_ms", "ms", "at most", 2),
    Target("Unchanged resubmit", "resubmit", "resubmit_p50_ms", "ms", "at most", 2),
    Target("List of 1,000 jobs", "read", "list_p50_ms", "ms", "at most", 2),
    Target(
        "Jobs registered and evaluated", "register", "evaluated_per_s", "a second", "at least", 1
    ),
    Target(
        "Warm start of dev mode", "startup", "dev_ready_s", "s", "under", 10, "dev_ready_s", "s"
    ),
    Target(
        *("Slowest of four client commands", "startup", "client_command_s", "s", "under", 0.5),
        own_figure="client_command_s",
        own_unit="s",
    ),
)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def shown(target: Target, figures: Json) -> str:
    if "error" in figures:
        return "failed"
    if target.figure in figures:
        return f"{number(figures[target.figure])} {target.unit}"
    gave_up_after = figures.get(target.figure.replace("_p50_ms", "_more_than_s"))
    return f"over {gave_up_after} s" if gave_up_after else ""


def verdict(target: Target, judged: float | None, steppe: Json) -> str:
    if judged is not None:
        return "met" if COMPARISONS[target.comparison](judged, target.limit) else "**missed**"
    # A workload that ran and gave no figure was wrong or too slow.
    return "**missed**" if steppe and target.figure not in steppe else ""


def row(target: Target, nomad: Json, steppe: Json) -> list[str]:
    ours, theirs = steppe.get(target.figure), nomad.get(target.figure)
    ratio = ours / theirs if ours is not None and theirs else None
    judged = steppe.get(target.own_figure) if target.own_figure else ratio
    result = verdict(target, judged, steppe)
    if judged is not None and target.own_figure not in ("", target.figure):
        result += f" ({number(judged)})"
    return [
        target.title,
        shown(target, nomad),
        shown(target, steppe),
        "" if ratio is None else number(ratio),
        f"{target.comparison} {target.limit} {target.own_unit}".strip(),
        result,
    ]


def table(nomad: Json, steppe: Json) -> str:
    """Markdown, with a row for each target whose workload ran on either side."""
    rows = [["Workload", "Nomad 1.11.3", "Steppe", "Ratio", "Target", "Result"], ["---"] * 6]
    rows += [
        row(target, nomad.get(target.workload, {}), steppe.get(target.workload, {}))
        for target in TARGETS
        if target.workload in nomad | steppe
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
