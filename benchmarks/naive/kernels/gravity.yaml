version: 1
source: gravity.cu
origin: tuning
sizes:
  reference: {n: 4096}
tiny_sizes:
  tiny: {n: 45}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: pull, type: float, count: 3 * n, output: true}
  - {name: bodies, type: float, count: 4 * n, random: [0, 1]}
  - {name: n, type: int, value: n}
