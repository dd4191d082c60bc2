version: 1
source: fourier.cu
origin: tuning
sizes:
  reference: {n: 4096}
tiny_sizes:
  tiny: {n: 64}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: real, type: float, count: n, output: true}
  - {name: imaginary, type: float, count: n, output: true}
  - {name: signal, type: float, count: n, random: [0, 1]}
  - {name: n, type: int, value: n}
