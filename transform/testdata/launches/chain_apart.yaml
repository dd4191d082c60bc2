version: 1
name: chain_apart
source: chain_apart.cu
kernel: apart
sizes:
  large: {trips: 500}
tiny_sizes:
  tiny: {trips: 9}
grid: 1
block: 128
arguments:
  - {name: data, type: unsigned, count: 128, pattern: i * i, output: true}
  - {name: left, type: int, value: trips}
