version: 1
source: bfs.cu
kernel: bfs
origin: tuning
independent_launches: true
# Ten vertices in eleven have the usual degree. With skew, every 3rd, 13th, 53rd and so on has more: a power law.
# Every sixteenth vertex is in the frontier.
variables:
  n: 16 * frontier_size
  edges: >-
    usual * (n - div(n, 11)) + skew * (4 * div(n, 3) + 16 * div(n, 13) + 64 * div(n, 53)
    + 256 * div(n, 211) + 1024 * div(n, 853) + 4096 * div(n, 3413) + 16384 * div(n, 13649))
sizes:
  skewed: {frontier_size: 16000, usual: 4, skew: 2}
  even: {frontier_size: 16000, usual: 24, skew: 0}
tiny_sizes:
  tiny_skewed: {frontier_size: 270, usual: 2, skew: 1}
  tiny_even: {frontier_size: 270, usual: 9, skew: 0}
grid: ceil(frontier_size / 128)
block: 128
arguments:
  - {name: levels, type: int, count: n, pattern: "i % 16 == 0 ? 3 : i % 16 == 5 ? 2 : -1", output: true}
  - {name: in_next, type: int, count: n, output: true}
  - name: offsets
    type: int
    count: n + 1
    pattern: >-
      usual * (i - div(i, 11)) + skew * (4 * div(i, 3) + 16 * div(i, 13) + 64 * div(i, 53)
      + 256 * div(i, 211) + 1024 * div(i, 853) + 4096 * div(i, 3413) + 16384 * div(i, 13649))
  - {name: neighbours, type: int, count: edges, random: [0, n]}
  - {name: frontier, type: int, count: frontier_size, pattern: 16 * i}
  - {name: frontier_size, type: int, value: frontier_size}
  - {name: level, type: int, value: 3}
