"""Multiplies two matrices with examples/matmul.ptx and with its variant, and compares the results.

    coarsen apply examples/matmul.ptx --grid 128,128 --block 16,16 -o matmul.coarse.ptx --json > matmul.json
    python3 examples/cupy/matmul.py matmul.coarse.ptx matmul.json
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import cupy
import numpy

import coarsened

N = 2048


def milliseconds(launch: Callable[[], None]) -> float:
    start, end = cupy.cuda.Event(), cupy.cuda.Event()
    launch()
    start.record()
    launch()
    end.record()
    end.synchronize()
    return float(cupy.cuda.get_elapsed_time(start, end))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ptx", type=Path)
    parser.add_argument("json", type=Path)
    paths = parser.parse_args()

    left, right = numpy.random.default_rng(1).random((2, N, N), dtype=numpy.float32)
    a, b, n = cupy.asarray(left), cupy.asarray(right), cupy.int32(N)
    want, got = cupy.zeros((N, N), cupy.float32), cupy.zeros((N, N), cupy.float32)

    original = cupy.RawModule(path=str(paths.ptx)).get_function("matmul")
    before = milliseconds(lambda: original((N // 16, N // 16), (16, 16), (want, a, b, n)))

    variant = coarsened.load(paths.ptx, paths.json)
    after = milliseconds(lambda: variant(got, a, b, n))

    numpy.testing.assert_allclose(want.get()[0], left[0] @ right, rtol=1e-4)
    numpy.testing.assert_array_equal(got.get(), want.get())
    print(f"the results match; without coarsen {before:.3f} ms, with coarsen {after:.3f} ms")


if __name__ == "__main__":
    main()
