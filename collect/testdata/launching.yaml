version: 1
source: launching.cu
kernel: parent
# The measured size makes more launches than the driver has room for by default.
sizes:
  many: {n: 16384}
tiny_sizes:
  tiny: {n: 32}
grid: n / 32
block: 32
arguments:
  - {name: out, type: int, count: n, output: true}
