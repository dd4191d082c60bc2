version: 1
source: reads_call_bases.cu
family: sequencing_reads
sizes:
  small: {n: 896}
  medium: {n: 2^20}
  odd: {n: 7000003}
  large: {n: 36000000}
tiny_sizes:
  tiny: {n: 768}
  tiny_odd: {n: 589}
grid: ceil(n / 128)
block: 128
arguments:
  - {name: calls, type: uint8, count: n, output: true}
  - {name: logOdds, type: bfloat16, count: 4 * n, random: [-12, 12]}
  - {name: positions, type: size_t, value: n}
