version: 1
source: flood_exceedance.cu
family: event_counting
variables:
  n: width * height
sizes:
  small: {width: 64, height: 32}
  medium: {width: 384, height: 256}
  odd: {width: 1001, height: 603}
  large: {width: 2048, height: 1024}
tiny_sizes:
  tiny: {width: 32, height: 32}
  tiny_odd: {width: 45, height: 21}
grid: [ceil(width / 16), ceil(height / 16)]
block: [16, 16]
arguments:
  - {name: flooded, type: int, count: 1, output: true}
  - {name: volume, type: double, count: 1, output: true, tolerance: 1e-10}
  - {name: damage, type: float, count: 1, output: true, tolerance: 2e-4}
  - {name: water, type: float, count: n, random: [2, 3]}
  - {name: ground, type: float, count: n, random: [0, 12]}
  - {name: value, type: float, count: n, pattern: "i % 7 < 2 ? 1 + i % 11 : 0"}
  - {name: cellArea, type: float, value: 25}
  - {name: ruinDepth, type: float, value: 2}
  - {name: width, type: int, value: width}
  - {name: height, type: int, value: height}
