version: 1
source: local_linear_regression.cu
family: econometrics
sizes:
  small: {points: 768, observations: 200}
  medium: {points: 4096, observations: 600}
  odd: {points: 10007, observations: 1501}
  wide: {points: 524288, observations: 128}
  large: {points: 16384, observations: 2400}
tiny_sizes:
  tiny: {points: 1024, observations: 12}
  tiny_odd: {points: 601, observations: 11}
grid: ceil(points / 256)
block: 256
arguments:
  - {name: fit, type: float, count: points, output: true}
  - {name: sums, type: float, count: 5 * points, output: true}
  - {name: at, type: float, count: points, pattern: 10 * i / points}
  - {name: bandwidth, type: float, count: points, random: [1.5, 2.5]}
  - {name: x, type: float, count: observations, random: [0, 10]}
  - {name: y, type: float, count: observations, random: [1, 5]}
  - {name: observations, type: int, value: observations}
  - {name: points, type: int, value: points}
