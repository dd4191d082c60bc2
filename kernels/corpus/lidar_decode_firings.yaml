version: 1
source: lidar_decode_firings.cu
family: point_cloud
sizes:
  small: {n: 24}
  medium: {n: 18000}
  odd: {n: 90001}
  large: {n: 540000}
tiny_sizes:
  tiny: {n: 32}
  tiny_odd: {n: 21}
grid: n
block: 16
arguments:
  - {name: firings, type: uint16, count: 26 * n, random: [0, 36000]}
  - {name: elevation, type: float, count: 16, pattern: (2 * i - 15) * 0.0174533}
  - {name: points, type: float4, count: 16 * n, output: true}
  - {name: minRange, type: float, value: 1.5}
