version: 1
source: mixed_logit_shares.cu
family: econometrics
variables:
  consumers: markets * draws + 4
sizes:
  small: {products: 32, markets: 32, draws: 100}
  long: {products: 64, markets: 96, draws: 2000}
  medium: {products: 96, markets: 1024, draws: 50}
  odd: {products: 75, markets: 3001, draws: 125}
  large: {products: 128, markets: 8192, draws: 200}
tiny_sizes:
  tiny: {products: 64, markets: 16, draws: 6}
  tiny_odd: {products: 37, markets: 13, draws: 5}
grid: [ceil(products / 32), ceil(markets / 8)]
block: [32, 8]
arguments:
  - {name: share, type: float, count: products * markets, output: true}
  - {name: slope, type: float, count: products * markets, output: true}
  - {name: meanUtility, type: float, count: products * markets, random: [-1, 2]}
  - {name: price, type: float, count: products * markets, random: [1, 3]}
  - {name: sensitivity, type: float, count: consumers, random: [0.2, 1.2]}
  - {name: inclusiveValue, type: float, count: consumers, random: [3.5, 5]}
  - {name: weight, type: float, count: consumers, random: [0.5 / draws, 1.5 / draws]}
  - {name: firstConsumer, type: int, count: markets + 1, pattern: i * draws + (i * i) % 5}
  - {name: products, type: int, value: products}
  - {name: markets, type: int, value: markets}
