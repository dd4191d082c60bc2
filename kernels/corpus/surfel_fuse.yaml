version: 1
source: surfel_fuse.cu
family: point_cloud
variables:
  pixels: ceil(n / 2)
sizes:
  small: {n: 2304}
  medium: {n: 307200}
  odd: {n: 1100009}
  large: {n: 4608000}
tiny_sizes:
  tiny: {n: 1152}
  tiny_odd: {n: 901}
grid: ceil(n / 384)
block: 384
arguments:
  - {name: map, type: float, count: 10 * n, random: [0.3, 0.85], output: true}
  - {name: measured, type: float, count: 10 * pixels, random: [0.3, 0.85]}
  - {name: match, type: int, count: n, pattern: "i % 211 < 60 ? -1 : (floor(i / 2) + i * 7 % 23) % pixels"}
  - {name: numSurfels, type: int, value: n}
  - {name: frame, type: int, value: 412}
  - {name: minAgreement, type: float, value: 0.7}
