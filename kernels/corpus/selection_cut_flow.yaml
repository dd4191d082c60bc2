version: 1
source: selection_cut_flow.cu
family: event_counting
sizes:
  small: {n: 2048}
  medium: {n: 131072}
  odd: {n: 400009}
  large: {n: 917504}
tiny_sizes:
  tiny: {n: 1024}
  tiny_odd: {n: 845}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: survivors, type: uint32, count: 5, output: true}
  - {name: triggersSeen, type: uint32, count: 1, output: true}
  - {name: pt, type: float2, count: n, random: [5, 70]}
  - {name: eta, type: float2, count: n, random: [-3, 3]}
  - {name: mass, type: float, count: n, random: [50, 130]}
  - {name: charge, type: char2, count: n, pattern: 2 * (((i * i) % 1009) % 2) - 1}
  - {name: triggers, type: uint32, count: n, pattern: 2^floor(24 * i / n)}
  - {name: events, type: uint32, value: n}
