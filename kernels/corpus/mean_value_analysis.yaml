version: 1
source: mean_value_analysis.cu
family: queueing
sizes:
  small: {networks: 16, stations: 32, customers: 10000}
  medium: {networks: 320, stations: 32, customers: 2000}
  odd: {networks: 2203, stations: 23, customers: 4000}
  large: {networks: 40000, stations: 32, customers: 250}
tiny_sizes:
  tiny: {networks: 24, stations: 32, customers: 5}
  tiny_odd: {networks: 19, stations: 23, customers: 4}
grid: ceil(networks / 8)
block: [32, 8]
arguments:
  - {name: queueLength, type: float, count: networks * stations, output: true}
  - {name: throughput, type: float, count: networks, output: true}
  - {name: demand, type: float, count: networks * stations, random: [0.002, 0.05]}
  - {name: thinkTime, type: float, value: 5}
  - {name: customers, type: int, value: customers}
  - {name: stations, type: int, value: stations}
  - {name: networks, type: int, value: networks}
