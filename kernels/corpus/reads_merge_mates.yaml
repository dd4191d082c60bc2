version: 1
source: reads_merge_mates.cu
family: sequencing_reads
sizes:
  small: {n: 2048}
  medium: {n: 2400000}
  odd: {n: 11000081}
  large: {n: 50000000}
tiny_sizes:
  tiny: {n: 2048}
  tiny_odd: {n: 1271}
grid: ceil(n / 512)
block: 512
arguments:
  - {name: base, type: uint8, count: n, output: true}
  - {name: quality, type: int8, count: n, output: true}
  - {name: firstBase, type: uint8, count: n, pattern: i * 61 % 257 % 4}
  - {name: firstQuality, type: int8, count: n, random: [8, 42]}
  - {name: secondBase, type: uint8, count: n, pattern: (i * 61 % 257 + (i % 43 == 0)) % 4}
  - {name: secondQuality, type: int8, count: n, random: [2, 38]}
  - {name: highestQuality, type: int, value: 60}
  - {name: n, type: int, value: n}
