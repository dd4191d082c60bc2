# A 2D convolution. Its parameters are template arguments, and each setting must match the default one.
version: 1
source: convolution.cu
kernel: convolution<BLOCK_X, BLOCK_Y, TILE_X, TILE_Y, STAGED, PADDING, READ_ONLY>
sizes:
  large: {width: 4096, height: 4096}
tiny_sizes: # for the emulator
  tiny: {width: 139, height: 40}
parameters:
  BLOCK_X: {values: [8, 16, 32, 64, 128], default: 16}
  BLOCK_Y: {values: [1, 2, 4, 8, 16, 32], default: 16}
  TILE_X: [1, 2, 3, 4]     # columns per thread
  TILE_Y: [1, 2, 4, 8]     # rows per thread
  STAGED: [false, true]    # whether the input passes through shared memory
  PADDING: [0, 2]          # floats after each row there
  READ_ONLY: [false, true] # whether loads use the read-only cache
variables:
  threads: BLOCK_X * BLOCK_Y
  columns: BLOCK_X * TILE_X
  rows: BLOCK_Y * TILE_Y
constraints:
  - threads >= 64 and threads <= 512
  - TILE_X * TILE_Y <= 16
  - height % TILE_Y == 0
  - not STAGED or (rows + 14) * (columns + 14 + PADDING) * 4 <= 48 * 1024
  - PADDING == 0 or (STAGED and BLOCK_X < 32) # banks conflict only if a warp spans rows
grid: [ceil(width / columns), ceil(height / rows)]
block: [BLOCK_X, BLOCK_Y]
arguments:
  - {name: output, type: float, count: width * height, output: true, tolerance: 1e-4}
  - {name: input, type: float, count: (width + 14) * (height + 14), random: [0, 1]}
  - {name: width, type: int, value: width}
  - {name: height, type: int, value: height}
constants:
  - {name: filter, type: float, count: 15 * 15, random: [-1, 1]}
