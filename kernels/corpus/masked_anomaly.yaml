version: 1
source: masked_anomaly.cu
family: masked_arrays
sizes:
  small: {n: 2048}
  medium: {n: 1440 * 720}
  odd: {n: 3601 * 3601}
  large: {n: 11520 * 5760}
tiny_sizes:
  tiny: {n: 2048}
  tiny_odd: {n: 1211}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: observed, type: half, count: n, random: [-2, 25], output: true}
  - {name: missing, type: bool, count: n, pattern: i % 743 < 90 or i % 29 == 0}
  - {name: climatology, type: half, count: n, random: [8, 15]}
  - {name: count, type: unsigned, value: n}
