version: 1
source: credit_factor_loss.cu
family: portfolio_risk
sizes:
  small: {scenarios: 1024, loans: 8000}
  medium: {scenarios: 16384, loans: 2000}
  odd: {scenarios: 100003, loans: 3000}
  wide: {scenarios: 49152, loans: 600}
  large: {scenarios: 1048576, loans: 250}
tiny_sizes:
  tiny: {scenarios: 1536, loans: 3}
  tiny_odd: {scenarios: 1061, loans: 4}
grid: ceil(scenarios / 512)
block: 512
arguments:
  - {name: meanLoss, type: float, count: scenarios, output: true}
  - {name: lossVariance, type: float, count: scenarios, output: true}
  - {name: economy, type: float, count: scenarios, random: [-3.5, 3.5]}
  - {name: threshold, type: float, count: loans, random: [-3.1, -1.3]}
  - {name: correlation, type: float, count: loans, random: [0.08, 0.3]}
  - {name: exposure, type: float, count: loans, random: [10, 900]}
  - {name: loans, type: uint32, value: loans}
  - {name: scenarios, type: uint32, value: scenarios}
