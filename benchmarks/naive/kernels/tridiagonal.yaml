version: 1
source: tridiagonal.cu
origin: tuning
sizes:
  reference: {n: 4096, rows: 1024}
tiny_sizes:
  tiny: {n: 40, rows: 27}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: diagonal, type: float, count: rows * n, random: [4, 5], output: true}
  - {name: right, type: float, count: rows * n, random: [0, 1], output: true}
  - {name: below, type: float, count: rows * n, random: [0, 1]}
  - {name: above, type: float, count: rows * n, random: [0, 1]}
  - {name: rows, type: int, value: rows}
  - {name: n, type: int, value: n}
