version: 1
source: debris_decay_lifetime.cu
family: orbit_propagation
sizes:
  small: {n: 128, days: 9125}
  medium: {n: 2560, days: 3650}
  odd: {n: 20011, days: 7300}
  wide: {n: 31488, days: 1000}
  large: {n: 786432, days: 365}
tiny_sizes:
  tiny: {n: 384, days: 12}
  tiny_odd: {n: 211, days: 15}
grid: ceil(n / 64)
block: 64
arguments:
  - {name: lifetime, type: uint32, count: n, output: true}
  - {name: finalAltitude, type: float, count: n, output: true}
  - {name: altitude, type: float, count: n, random: [220, 620]}
  - {name: areaToMass, type: float, count: n, random: [0.004, 0.05]}
  - {name: solarFlux, type: float, count: days, random: [70, 220]}
  - {name: days, type: uint32, value: days}
  - {name: n, type: uint32, value: n}
