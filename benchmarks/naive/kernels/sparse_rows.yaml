version: 1
source: sparse_rows.cu
origin: tuning
sizes:
  reference: {n: 16384, entries: 256}
tiny_sizes:
  tiny: {n: 70, entries: 14}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: out, type: float, count: n, output: true}
  - {name: values, type: float, count: entries * n, random: [0, 1]}
  - {name: columns, type: int, count: entries * n, random: [0, n]}
  - {name: vector, type: float, count: n, random: [0, 1]}
  - {name: entries, type: int, value: entries}
  - {name: n, type: int, value: n}
