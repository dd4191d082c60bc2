version: 1
source: shortest_hops.cu
origin: tuning
sizes:
  reference: {n: 1024}
tiny_sizes:
  tiny: {n: 33}
grid: [ceil(n / 16), ceil(n / 16)]
block: [16, 16]
arguments:
  - {name: best, type: float, count: n * n, value: 2, output: true}
  - {name: first, type: float, count: n * n, random: [0, 1]}
  - {name: second, type: float, count: n * n, random: [0, 1]}
  - {name: n, type: int, value: n}
