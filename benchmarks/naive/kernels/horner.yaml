version: 1
source: horner.cu
origin: tuning
sizes:
  reference: {n: 2^21, degree: 128}
tiny_sizes:
  tiny: {n: 290, degree: 13}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: out, type: float, count: n, output: true}
  - {name: points, type: float, count: n, random: [0, 1]}
  - {name: coefficients, type: float, count: degree + 1, random: [0, 1]}
  - {name: degree, type: int, value: degree}
  - {name: n, type: int, value: n}
