"""Runs a script of examples/python as it is, and then under coarsen run with an empty cache. It prints a Markdown table.

    python3 benchmarks/live/compare.py examples/python/cupy_arrays.py
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from typing import NamedTuple


class Piece(NamedTuple):
    microseconds: float
    digest: str


def pieces_of(command: list[str]) -> dict[str, Piece]:
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {name: Piece(float(time), digest) for name, time, digest in re.findall(r"(.+): (\S+) us, digest (\w+)", printed)}


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.1f}" + (f" [{min(times):.1f}, {max(times):.1f}]" if times[1:] else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pairs", type=int, default=1, help="how often to run both in turn; the table has the medians")
    parser.add_argument("--no-measure", action="store_true", help="run the model's choice, with no trials")
    parser.add_argument("script", nargs="+", help="the script and its arguments")
    arguments = parser.parse_args()
    command = [sys.executable, "-B", *arguments.script]
    flags = ["--no-measure"] if arguments.no_measure else []

    before: list[dict[str, Piece]] = []
    after: list[dict[str, Piece]] = []
    for _ in range(arguments.pairs):
        before.append(pieces_of(command))
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
            os.environ["COARSEN_CACHE"] = cache
            after.append(pieces_of(["coarsen", "run", *flags, "--", *command]))

    print("| | µs before | after | speedup |\n|---|--:|--:|--:|")
    speedups: list[float] = []
    for name in before[0]:
        times = [[run[name].microseconds for run in runs] for runs in (before, after)]
        speedups.append(statistics.median(times[0]) / statistics.median(times[1]))
        print(f"| {name} | {spread(times[0])} | {spread(times[1])} | {speedups[-1]:.3f}x |")
    print(f"| **geometric mean** | | | **{statistics.geometric_mean(speedups):.3f}x** |")
    if different := [name for name in before[0] if len({run[name].digest for run in before + after}) > 1]:
        sys.exit(f"other results: {', '.join(different)}")


if __name__ == "__main__":
    main()
