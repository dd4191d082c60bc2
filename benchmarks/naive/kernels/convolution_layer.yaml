version: 1
source: convolution_layer.cu
origin: tuning
sizes:
  reference: {n: 1024, channels: 8, window: 9}
tiny_sizes:
  tiny: {n: 20, channels: 2, window: 5}
grid: [ceil(n / 16), ceil(n / 16)]
block: [16, 16]
arguments:
  - {name: out, type: float, count: n * n, output: true}
  - {name: planes, type: float, count: channels * (n + window - 1)^2, random: [0, 1]}
  - {name: weights, type: float, count: channels * window^2, random: [0, 1]}
  - {name: channels, type: int, value: channels}
  - {name: window, type: int, value: window}
  - {name: n, type: int, value: n}
