# A tiled matrix product. Its parameters are macros, and a naive kernel checks each setting.
version: 1
source: gemm.cu
kernel: gemm
sizes:
  large: {m: 2048, n: 2048, k: 2048}
tiny_sizes: # for the emulator
  tiny: {m: 133, n: 140, k: 36}
parameters:
  BLOCK_X: {values: [8, 16, 32], default: 16}
  BLOCK_Y: {values: [8, 16, 32], default: 16}
  TILE_X: {values: [2, 4, 8], default: 2}     # columns per thread
  TILE_Y: {values: [2, 4, 8], default: 2}     # rows per thread
  DEPTH: {values: [8, 16, 32], default: 16}   # of the slices in shared memory
  VECTOR: [1, 2, 4]                           # floats per global load
  PADDING: [0, 4]                             # floats after each row of a's slice
  UNROLL: {values: [1, 4], default: 4}        # of the loop over a slice's depth
variables:
  threads: BLOCK_X * BLOCK_Y
  rows: BLOCK_Y * TILE_Y
  columns: BLOCK_X * TILE_X
constraints:
  - threads <= 256
  - rows <= 128 and columns <= 128          # so the slices take at most 33 KiB
  - max(rows, columns) <= 4 * min(rows, columns)
  - n % VECTOR == 0 and k % VECTOR == 0     # vectors are aligned
  - rows * DEPTH % (threads * VECTOR) == 0  # the threads share the loading of each slice evenly
  - columns * DEPTH % (threads * VECTOR) == 0
grid: [ceil(n / columns), ceil(m / rows)]
block: [BLOCK_X, BLOCK_Y]
arguments:
  - {name: c, type: float, count: m * n, output: true, tolerance: {absolute: 1e-3, relative: 1e-4}}
  - {name: a, type: float, count: m * k, random: [-1, 1]}
  - {name: b, type: float, count: k * n, random: [-1, 1]}
  - {name: m, type: int, value: m}
  - {name: n, type: int, value: n}
  - {name: k, type: int, value: k}
check:
  kernel: gemm_naive
  grid: [ceil(n / 16), ceil(m / 16)]
  block: [16, 16]
