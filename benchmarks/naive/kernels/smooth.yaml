version: 1
source: smooth.cu
origin: tuning
sizes:
  reference: {n: 4096}
tiny_sizes:
  tiny: {n: 72}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: out, type: float, count: n * n, output: true}
  - {name: a, type: float, count: n * n, random: [0, 1]}
  - {name: b, type: float, count: 2, random: [0, 1]}
  - {name: n, type: int, value: n}
