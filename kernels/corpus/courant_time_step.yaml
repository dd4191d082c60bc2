version: 1
source: courant_time_step.cu
family: extent_tracking
sizes:
  small: {n: 2048}
  medium: {n: 98304}
  odd: {n: 450001}
  large: {n: 1441792}
tiny_sizes:
  tiny: {n: 2048}
  tiny_odd: {n: 1301}
grid: ceil(n / 512)
block: 512
arguments:
  - {name: timeStep, type: double, count: 1, value: 1e30, output: true}
  - {name: peakMach, type: double, count: 1, output: true}
  - {name: density, type: double, count: n, random: [0.5, 2]}
  - {name: pressure, type: double, count: n, random: [0.6, 2.5]}
  - {name: velocity, type: double2, count: n, random: [-1.2, 1.2]}
  - {name: cellSize, type: double, count: n, random: [0.005, 0.02]}
  - {name: gamma, type: double, value: 1.4}
  - {name: courant, type: double, value: 0.8}
  - {name: cells, type: size_t, value: n}
