"""Builds and times the chains of this folder on the machine's GPU, and prints Markdown tables.

    python3 benchmarks/chains/measure.py
"""

import os
import pathlib
import statistics
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "live"))
from compare import Piece, pieces_of  # noqa: E402

PROGRAMS = ["heat", "wave", "elimination", "solver", "sort", "knapsack"]
# The last of a program's runs under coarsen counts.
RUNS, SECONDS = 2, "1"


def table(headings: list[str], columns: list[dict[str, Piece]]) -> None:
    """The speedup is of the last column over the one before."""
    print(f"\n| µs | {' | '.join(headings)} | speedup |\n|---|{'--:|' * (len(columns) + 1)}")
    speedups = {name: columns[-2][name].microseconds / last.microseconds for name, last in columns[-1].items()}
    for name, speedup in speedups.items():
        print(f"| {name} | {' | '.join(f'{c[name].microseconds:,.0f}' for c in columns)} | {speedup:.2f}x |")
    print(f"| **geometric mean** | {'| ' * len(columns)}**{statistics.geometric_mean(speedups.values()):.2f}x** |", flush=True)
    if different := [name for name in speedups if len({c[name].digest for c in columns}) > 1]:
        sys.exit(f"other results: {', '.join(different)}")


def from_the_host(folder: str) -> None:
    subprocess.run(["nvcc", "-arch=sm_90", "-o", f"{folder}/host", HERE / "host.cu"], check=True)
    commands = [[f"{folder}/host", name] for name in PROGRAMS] + [[sys.executable, "-B", str(HERE / "small_arrays.py")]]
    plain: dict[str, Piece] = {}
    coarsened: dict[str, Piece] = {}
    early: dict[str, Piece] = {}
    for command in commands:
        plain |= pieces_of([*command, "0.3"])
        for column, flags in (coarsened, ["--no-early"]), (early, []):
            os.environ["COARSEN_CACHE"] = f"{folder}/cache{len(flags)}"
            for _ in range(RUNS):
                column |= pieces_of(["coarsen", "run", *flags, "--", *command, SECONDS])
    table(["plain", "coarsening alone", "and early starts"], [plain, coarsened, early])


def on_the_device(folder: str) -> None:
    subprocess.run(["coarsen", "nvcc", "-arch=sm_90", "-rdc=true", "-o", f"{folder}/device", HERE / "device.cu"], check=True)
    table(["tail launches", "a loop"], [pieces_of(["env", f"COARSEN_DISABLE={off}", f"{folder}/device"]) for off in (1, 0)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        on_the_device(scratch)
        from_the_host(scratch)
