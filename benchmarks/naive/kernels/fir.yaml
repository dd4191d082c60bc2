version: 1
source: fir.cu
origin: tuning
sizes:
  reference: {n: 2^21, taps: 256}
tiny_sizes:
  tiny: {n: 300, taps: 22}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: out, type: float, count: n, output: true}
  - {name: signal, type: float, count: n + taps, random: [0, 1]}
  - {name: weights, type: float, count: taps, random: [0, 1]}
  - {name: taps, type: int, value: taps}
  - {name: n, type: int, value: n}
