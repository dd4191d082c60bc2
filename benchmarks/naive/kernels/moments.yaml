version: 1
source: moments.cu
origin: tuning
sizes:
  reference: {n: 16384, rows: 1024}
tiny_sizes:
  tiny: {n: 68, rows: 23}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: sums, type: float, count: n, output: true}
  - {name: squares, type: float, count: n, output: true}
  - {name: a, type: float, count: rows * n, random: [0, 1]}
  - {name: rows, type: int, value: rows}
  - {name: n, type: int, value: n}
