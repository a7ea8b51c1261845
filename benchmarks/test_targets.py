"""The table says "met" only of what was measured and is within its target."""

import unittest

from api import Json
from targets import table


def last_row(workload: str, nomad: Json, steppe: Json) -> list[str]:
    text = table({workload: nomad}, {workload: steppe})
    return [cell.strip() for cell in text.splitlines()[-1].split("|")[2:-1]]


class TableTest(unittest.TestCase):
    def test_a_time_is_met_up_to_its_share_of_nomads(self) -> None:
        nomad = {"running_p50_ms": 600}
        self.assertEqual(
            last_row("start", nomad, {"running_p50_ms": 150}),
            ["600 ms", "150 ms", "0.25", "at most 0.25", "met"],
        )
        self.assertEqual(last_row("start", nomad, {"running_p50_ms": 151})[-1], "**missed**")

    def test_a_rate_is_missed_below_nomads(self) -> None:
        nomad = {"evaluated_per_s": 1000}
        self.assertEqual(last_row("register", nomad, {"evaluated_per_s": 999})[-1], "**missed**")
        self.assertEqual(last_row("register", nomad, {"evaluated_per_s": 1000})[-1], "met")

    def test_the_largest_plan_is_judged_by_its_growth(self) -> None:
        steppe = {"count10000_p50_ms": 300, "growth_to_10000": 15}
        self.assertEqual(
            last_row("plan_large", {"count10000_more_than_s": 60}, steppe),
            ["over 60 s", "300 ms", "", "under 15 times the plan of 1,000", "**missed** (15)"],
        )

    def test_a_wrong_answer_is_a_miss(self) -> None:
        self.assertEqual(
            last_row("fanout", {"all_running_s": 11}, {"error": "duplicate allocation names"}),
            ["11 s", "failed", "", "at most 0.2", "**missed**"],
        )

    def test_a_ratio_needs_both_sides(self) -> None:
        self.assertEqual(
            last_row("fanout", {}, {"all_running_s": 1}), ["", "1 s", "", "at most 0.2", ""]
        )
