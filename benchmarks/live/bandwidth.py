"""Sets CuPy's element-wise operations on contiguous arrays against a device-to-device copy, and prints a Markdown table.

    coarsen run -- python3 benchmarks/live/bandwidth.py [SECONDS]
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import cupy

COUNT = 1 << 28
BATCH = 10
TYPES = ("uint8", "float16", "float32")

Operation = Callable[[cupy.ndarray, cupy.ndarray], cupy.ndarray]
# Each has the number of arrays that it reads or writes.
OPERATIONS: dict[str, tuple[Operation, int]] = {
    "x + y": (lambda x, y: x + y, 3),
    "x * 3": (lambda x, _: x * 3, 2),
    "maximum(x, y)": (cupy.maximum, 3),
    "-x": (lambda x, _: -x, 2),
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    for _ in range(BATCH):
        work()
    cupy.cuda.Device().synchronize()
    return (time.perf_counter() - start) / BATCH


def main() -> None:
    left, right = cupy.random.default_rng(1).integers(100, size=(2, COUNT), dtype="uint8")
    source, target = cupy.zeros((2, COUNT), "float32")
    works: dict[tuple[str, str], Callable[[], cupy.ndarray]] = {}
    for of in TYPES:
        x, y = left.astype(of), right.astype(of)
        works |= {(name, of): partial(operation, x, y) for name, (operation, _) in OPERATIONS.items()}
    first = {key: work() for key, work in works.items()}

    copies: list[float] = []
    times: dict[tuple[str, str], list[float]] = {key: [] for key in works}
    end = time.perf_counter() + (float(sys.argv[1]) if sys.argv[1:] else 6)
    while time.perf_counter() < end:
        copies.append(seconds(lambda: target.data.copy_from_device_async(source.data, source.nbytes)))
        for key, work in works.items():
            times[key].append(seconds(work))

    def rate(moved: int, taken: list[float]) -> float:
        return moved / statistics.median(taken[len(taken) * 3 // 4 :])

    copy = rate(2 * source.nbytes, copies)
    print(f"A copy moves {copy / 1e9:.0f} GB/s. Shares of that:\n\n| | {' | '.join(TYPES)} |\n|---|--:|--:|--:|")
    for name, (_, arrays) in OPERATIONS.items():
        shares = (rate(arrays * first[name, of].nbytes, times[name, of]) / copy for of in TYPES)
        print(f"| `{name}` | {' | '.join(f'{share:.0%}' for share in shares)} |")
    if different := [key for key, work in works.items() if not cupy.array_equal(work().view("uint8"), first[key].view("uint8"))]:
        sys.exit(f"other results: {different}")


if __name__ == "__main__":
    main()
