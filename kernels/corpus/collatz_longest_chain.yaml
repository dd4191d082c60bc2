version: 1
source: collatz_longest_chain.cu
family: number_theory
sizes:
  small: {blocks: 4, n: 40960, first: 1000000}
  medium: {blocks: 48, n: 1000000, first: 1000000}
  odd: {blocks: 250, n: 2000003, first: 1000000000}
  large: {blocks: 2112, n: 4000000, first: 1}
tiny_sizes:
  tiny: {blocks: 3, n: 200, first: 1}
  tiny_odd: {blocks: 2, n: 271, first: 1}
grid: blocks
block: 256
arguments:
  - {name: records, type: uint64, count: blocks, output: true}
  - {name: first, type: uint64, value: first}
  - {name: count, type: uint32, value: n}
