version: 1
source: bezier.cu
kernel: bezier
origin: tuning
independent_launches: true
# A control point lies off the middle of its chord by `bend` times a power of the curve's rank, or for one curve in
# eleven on it.
sizes:
  skewed: {n: 14000, max_points: 1024, bend: 1, tail: 1.4}
  even: {n: 14000, max_points: 64, bend: 16, tail: 0.1}
tiny_sizes:
  tiny_skewed: {n: 150, max_points: 300, bend: 0.5, tail: 1.6}
  tiny_even: {n: 150, max_points: 48, bend: 16, tail: 0.1}
grid: ceil(n / 64)
block: 64
arguments:
  - {name: points, type: float2, count: n * max_points, output: true}
  - {name: counts, type: int, count: n, value: -1, output: true}
  - {name: starts, type: float2, count: n, pattern: i * 7919 % 1000}
  - name: controls
    type: float2
    count: n
    pattern: >-
      i * 7919 % 1000 + i * 31 % 50
      + (div(i, 2) % 11 == 10 ? 0 : bend * (n / (1 + div(i, 2) * 7919 % n))^tail)
  - {name: ends, type: float2, count: n, pattern: i * 7919 % 1000 + 2 * (i * 31 % 50)}
  - {name: n, type: int, value: n}
  - {name: flatness, type: float, value: 0.01}
  - {name: max_points, type: int, value: max_points}
