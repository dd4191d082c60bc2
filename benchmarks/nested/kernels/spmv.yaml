version: 1
source: spmv.cu
kernel: spmv
origin: tuning
# The rows' lengths are as the degrees in bfs.yaml.
variables:
  entries: >-
    usual * (n - div(n, 11)) + skew * (4 * div(n, 3) + 16 * div(n, 13) + 64 * div(n, 53)
    + 256 * div(n, 211) + 1024 * div(n, 853) + 4096 * div(n, 3413) + 16384 * div(n, 13649))
sizes:
  skewed: {n: 20000, usual: 32, skew: 4}
  even: {n: 20000, usual: 200, skew: 0}
tiny_sizes:
  tiny_skewed: {n: 270, usual: 3, skew: 1}
  tiny_even: {n: 270, usual: 40, skew: 0}
grid: ceil(n / 128)
block: 128
arguments:
  # The blocks of a long row add their sums in any order.
  - {name: y, type: float, count: n, random: [0, 1], output: true, tolerance: {relative: 1e-4}}
  - name: offsets
    type: int
    count: n + 1
    pattern: >-
      usual * (i - div(i, 11)) + skew * (4 * div(i, 3) + 16 * div(i, 13) + 64 * div(i, 53)
      + 256 * div(i, 211) + 1024 * div(i, 853) + 4096 * div(i, 3413) + 16384 * div(i, 13649))
  - {name: columns, type: int, count: entries, random: [0, n]}
  - {name: values, type: float, count: entries, random: [0, 1]}
  - {name: x, type: float, count: n, random: [0, 1]}
  - {name: n, type: int, value: n}
