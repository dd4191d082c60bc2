version: 1
source: chain.cu
kernel: mix
sizes:
  large: {blocks: 1, trips: 220}
  wide: {blocks: 2, trips: 40}
tiny_sizes:
  tiny: {blocks: 1, trips: 25}
  tiny_wide: {blocks: 2, trips: 5}
grid: blocks
block: [32, 2]
shared: 256
arguments:
  - {name: to, type: unsigned, count: 128, output: true}
  - {name: from, type: unsigned, count: 128, pattern: i * i, output: true}
  - {name: s, fields: [{type: unsigned, value: 7}, {type: uint8, value: 3}, {type: short, value: trips}]}
