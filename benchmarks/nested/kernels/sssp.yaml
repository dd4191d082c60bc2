version: 1
source: sssp.cu
kernel: sssp
origin: tuning
# The degrees are as in bfs.yaml. One vertex in five has not been reached.
variables:
  edges: >-
    usual * (n - div(n, 11)) + skew * (4 * div(n, 3) + 16 * div(n, 13) + 64 * div(n, 53)
    + 256 * div(n, 211) + 1024 * div(n, 853) + 4096 * div(n, 3413) + 16384 * div(n, 13649))
sizes:
  skewed: {n: 30000, usual: 6, skew: 1}
  even: {n: 30000, usual: 16, skew: 0}
tiny_sizes:
  tiny_skewed: {n: 530, usual: 1, skew: 1}
  tiny_even: {n: 530, usual: 5, skew: 0}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: new_distances, type: int, count: n, pattern: &distances "i % 5 == 1 ? 2^31 - 1 : i * 7919 % 1000", output: true}
  - {name: distances, type: int, count: n, pattern: *distances}
  - name: offsets
    type: int
    count: n + 1
    pattern: >-
      usual * (i - div(i, 11)) + skew * (4 * div(i, 3) + 16 * div(i, 13) + 64 * div(i, 53)
      + 256 * div(i, 211) + 1024 * div(i, 853) + 4096 * div(i, 3413) + 16384 * div(i, 13649))
  - {name: neighbours, type: int, count: edges, random: [0, n]}
  - {name: weights, type: int, count: edges, random: [1, 256]}
  - {name: n, type: int, value: n}
