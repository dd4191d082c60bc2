version: 1
source: distances.cu
origin: tuning
sizes:
  reference: {n: 1024}
tiny_sizes:
  tiny: {n: 35}
grid: [ceil(n / 16), ceil(n / 16)]
block: [16, 16]
arguments:
  - {name: out, type: float, count: n * n, output: true}
  - {name: a, type: float, count: n * n, random: [0, 1]}
  - {name: b, type: float, count: n * n, random: [0, 1]}
  - {name: n, type: int, value: n}
