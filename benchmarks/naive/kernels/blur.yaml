version: 1
source: blur.cu
origin: tuning
sizes:
  reference: {n: 4096}
tiny_sizes:
  tiny: {n: 36}
grid: [ceil(n / 16), ceil(n / 16)]
block: [16, 16]
arguments:
  - {name: out, type: float, count: n * n, output: true}
  - {name: image, type: float, count: (n + 4)^2, random: [0, 1]}
  - {name: weights, type: float, count: 25, random: [0, 1]}
  - {name: n, type: int, value: n}
