# The smallest example: two macros, and each setting must match the default one.
version: 1
source: saxpy.cu
sizes:
  large: {n: 2^24}
tiny_sizes: # for the emulator
  tiny: {n: 10007}
parameters:
  BLOCK_SIZE: {from: 32, to: 1024, step: 32, default: 256}
  ELEMENTS: {from: 1, to: 8} # per thread
grid: ceil(n / (BLOCK_SIZE * ELEMENTS))
block: BLOCK_SIZE
arguments:
  - {name: y, type: float, count: n, random: [0, 1], output: true}
  - {name: x, type: float, count: n, random: [0, 1]}
  - {name: a, type: float, value: 2.5}
  - {name: n, type: int, value: n}
