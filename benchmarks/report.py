"""The table that sets Steppe's figures beside Nomad's."""

from typing import NamedTuple

from api import Json


class Row(NamedTuple):
    title: str
    workload: str
    figure: str
    unit: str


ROWS = (
    Row("Submit to seen running", "start", "running_p50_ms", "ms"),
    Row("Submit to registered in Consul", "start", "consul_registered_p50_ms", "ms"),
    Row("Stop to deregistered in Consul", "stop", "consul_gone_p50_ms", "ms"),
    Row("Rollout of 10, time above the 5 s floor", "rollout", "overhead_s", "s"),
    Row("100 tasks to running", "fanout", "all_running_s", "s"),
    Row("Memory (PSS) with 100 tasks", "memory", "pss_mb", "MB"),
    Row("Plan of 1,000 new instances", "plan_large", "count1000_p50_ms", "ms"),
    Row("Plan of 10,000", "plan_large", "count10000_p50_ms", "ms"),
    Row("Plan of a small job, unchanged", "plan_noop", "plan_p50_ms", "ms"),
    Row("Plan of a small job, changed", "plan_change", "plan_p50_ms", "ms"),
    Row("Unchanged resubmit", "resubmit", "resubmit_p50_ms", "ms"),
    Row("List of 1,000 jobs", "read", "list_p50_ms", "ms"),
    Row("2,000 jobs registered and evaluated", "register", "evaluated_s", "s"),
)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def shown(row: Row, figures: Json) -> str:
    if "error" in figures:
        return "failed"
    if row.figure in figures:
        return f"{number(figures[row.figure])} {row.unit}"
    gave_up_after = figures.get(row.figure.replace("_p50_ms", "_more_than_s"))
    return f"over {gave_up_after} s" if gave_up_after else ""


def cells(row: Row, nomad: Json, steppe: Json) -> list[str]:
    ours, theirs = steppe.get(row.figure), nomad.get(row.figure)
    ratio = number(ours / theirs) if ours is not None and theirs else ""
    return [row.title, shown(row, nomad), shown(row, steppe), ratio]


def table(nomad: Json, steppe: Json) -> str:
    """Markdown, with the rows whose workload ran on either side."""
    lines = [["Workload", "Nomad 1.11.3", "Steppe", "Ratio"], ["---"] * 4]
    lines += [
        cells(row, nomad.get(row.workload, {}), steppe.get(row.workload, {}))
        for row in ROWS
        if row.workload in nomad | steppe
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
