version: 1
source: max_drawdown_rows.cu
family: portfolio_risk
sizes:
  small: {funds: 512, days: 5040}
  medium: {funds: 10240, days: 1260}
  odd: {funds: 50021, days: 1009}
  large: {funds: 320000, days: 126}
tiny_sizes:
  tiny: {funds: 768, days: 9}
  tiny_odd: {funds: 519, days: 7}
grid: ceil(funds / 256)
block: 256
arguments:
  - {name: drawdown, type: double, count: funds, output: true}
  - {name: longestSpell, type: int, count: funds, output: true}
  - {name: returns, type: double, count: funds * days, random: [-0.02, 0.0205]}
  - {name: funds, type: int, value: funds}
  - {name: days, type: int, value: days}
