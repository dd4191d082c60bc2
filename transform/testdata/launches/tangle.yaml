version: 1
source: tangle.cu
kernel: parent
sizes:
  large: {n: 5001}
  medium: {n: 1500}
tiny_sizes:
  tiny: {n: 151}
grid: ["ceil(n / 128)", 2]
block: [16, 2, 2]
arguments:
  - {name: out, type: unsigned, count: 2 * n + 1, output: true}
  - {name: n, type: int, value: n}
