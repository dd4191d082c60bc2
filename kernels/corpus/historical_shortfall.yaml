version: 1
source: historical_shortfall.cu
family: portfolio_risk
sizes:
  small: {n: 256, days: 2500}
  medium: {n: 3072, days: 1000}
  odd: {n: 25013, days: 1500}
  large: {n: 300000, days: 250}
tiny_sizes:
  tiny: {n: 256, days: 10}
  tiny_odd: {n: 149, days: 11}
grid: ceil(n / 64)
block: 64
arguments:
  - {name: valueAtRisk, type: float, count: n, output: true}
  - {name: shortfall, type: float, count: n, output: true}
  - {name: exposures, type: float, count: 12 * n, random: [-50, 150]}
  - {name: factorReturns, type: float, count: 12 * days, random: [-0.03, 0.03]}
  - {name: tail, type: int, value: "max(floor(days / 80), 3)"}
  - {name: days, type: int, value: days}
  - {name: n, type: int, value: n}
