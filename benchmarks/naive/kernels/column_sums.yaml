version: 1
source: column_sums.cu
origin: tuning
sizes:
  reference: {n: 4096}
tiny_sizes:
  tiny: {n: 70}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: out, type: float, count: n, output: true}
  - {name: a, type: float, count: n * n, random: [0, 1]}
  - {name: weights, type: float, count: n, random: [0, 1]}
  - {name: n, type: int, value: n}
