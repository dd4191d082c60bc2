version: 1
source: point_cloud_bounds.cu
family: extent_tracking
sizes:
  small: {n: 1024}
  medium: {n: 32768}
  odd: {n: 120011}
  large: {n: 393216}
tiny_sizes:
  tiny: {n: 640}
  tiny_odd: {n: 461}
grid: ceil(n / 128)
block: 128
arguments:
  - {name: lower, type: float, count: 3, value: 1e30, output: true}
  - {name: upper, type: float, count: 3, value: -1e30, output: true}
  - {name: points, type: float3, count: n, random: [-60, 60]}
  - {name: range, type: float, value: 70}
  - {name: count, type: int, value: n}
