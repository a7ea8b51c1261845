"""Measures a fresh Nomad and then a fresh Steppe, and prints a table and the raw figures.

Exits with 1 if a workload got a wrong answer or none in time.
"""

import argparse
import json
import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from api import Json
from report import ROWS, table
from side import LAUNCHER, ROOT, WORKLOADS

NOMAD_NODES = {"nomad": "1", "steppe": "0"}


def workload_names(text: str) -> list[str]:
    names = text.split(",")
    if unknown := set(names) - set(WORKLOADS):
        raise argparse.ArgumentTypeError(f"unknown workloads: {', '.join(sorted(unknown))}")
    return names


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument(
        "--only",
        type=workload_names,
        default=sorted({row.workload for row in ROWS}),
        metavar="NAME,...",
        help=f"any of: {', '.join(WORKLOADS)}. Default: those in the table",
    )
    parser.add_argument("--side", choices=NOMAD_NODES, help="measure only this one")
    return parser.parse_args()


def output_of(command: list[str], problem: str) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"Error: {problem}")
    return done.stdout


def measure(side: str, names: list[str]) -> Json:
    print(f"Measuring {side}", file=sys.stderr)
    namespace = ["bash", str(ROOT / "scripts/with-nomad"), "-nodes", NOMAD_NODES[side]]
    command = [*namespace, sys.executable, str(ROOT / "benchmarks/side.py"), side, *names]
    # An interrupt ends the namespace at once, so its files are removed from outside.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chmod(folder, 0o711)  # PostgreSQL may run as another user
        output = output_of(["env", f"TMPDIR={folder}", *command], f"{side} could not be measured.")
    figures: Json = json.loads(output)
    return figures


def main() -> int:
    args = arguments()
    sides = [args.side] if args.side else list(NOMAD_NODES)
    if "steppe" in sides:
        # The launcher builds what has changed, which it could not do without a network.
        output_of([str(LAUNCHER), "version"], "Steppe could not be built.")
    results = {side: measure(side, args.only) for side in sides}
    print(table(results.get("nomad", {}), results.get("steppe", {})))
    print(f"\n```json\n{json.dumps(results, indent=2)}\n```")
    return int(any("error" in figures for side in results.values() for figures in side.values()))


if __name__ == "__main__":
    sys.exit(main())
