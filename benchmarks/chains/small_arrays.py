"""Diffusion in CuPy, on arrays so small that each operation takes a few microseconds."""

import pathlib
import sys

import cupy
import numpy

sys.path.append(str(pathlib.Path(__file__).parents[2] / "examples" / "python"))
import timing  # noqa: E402

initial = cupy.asarray(numpy.random.default_rng(1).random(1 << 20, dtype=numpy.float32))
rod, sums = cupy.empty_like(initial), cupy.empty_like(initial[2:])
left, middle, right, half = rod[:-2], rod[1:-1], rod[2:], numpy.float32(0.5)


def diffuse() -> cupy.ndarray:
    rod[...] = initial
    for _ in range(200):
        cupy.add(left, right, out=sums)
        cupy.multiply(sums, half, out=middle)
    return rod


timing.repeat({"a CuPy loop": diffuse}, wait=cupy.cuda.Device().synchronize, fetch=cupy.asnumpy)
