"""Loads what `coarsen apply --json` wrote into CuPy."""

import json
from collections.abc import Callable
from pathlib import Path

import cupy


def load(ptx: Path, applied: Path) -> Callable[..., None]:
    """Returns a function that takes the kernel's own arguments, and launches it as `apply` said to."""
    result = json.loads(applied.read_text())
    launch = result["launch"]
    kernel = cupy.RawModule(path=str(ptx)).get_function(result["entry"])
    if launch["shared_bytes"]:
        kernel.max_dynamic_shared_size_bytes = launch["shared_bytes"]
    grid, block = tuple(launch["grid"]), tuple(launch["block"])
    extra = tuple(cupy.uint32(value) for value in launch["extra_args"])
    return lambda *args: kernel(grid, block, args + extra, shared_mem=launch["shared_bytes"])
