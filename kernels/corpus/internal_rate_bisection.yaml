version: 1
source: internal_rate_bisection.cu
family: root_finding
sizes:
  small: {n: 1024, periods: 720}
  medium: {n: 12800, periods: 360}
  odd: {n: 60013, periods: 240}
  large: {n: 400000, periods: 40}
tiny_sizes:
  tiny: {n: 768, periods: 2}
  tiny_odd: {n: 517, periods: 3}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: rate, type: float, count: n, output: true}
  - {name: cashFlows, type: float, count: n * periods, random: [5, 15]}
  - {name: price, type: float, count: n, random: [3 * periods, 5 * periods]}
  - {name: periods, type: int, value: periods}
  - {name: n, type: int, value: n}
