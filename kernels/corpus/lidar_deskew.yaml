version: 1
source: lidar_deskew.cu
family: point_cloud
variables:
  bit: 2^(-149) # the float k * bit has the bits of the integer k
sizes:
  small: {n: 2048}
  medium: {n: 262144}
  odd: {n: 1400017}
  large: {n: 5242880}
tiny_sizes:
  tiny: {n: 2048}
  tiny_odd: {n: 1219}
grid: ceil(n / 512)
block: 512
arguments:
  - {name: corrected, type: uint32, count: 8 * n, output: true}
  - name: raw
    type: float
    count: 8 * n
    pattern: >-
      i % 8 > 5 ? i % 61 * bit :
      (i % 8 == 3 ? i / (80 * n) : 80 * ((i * 7919 % 65521)^2 % 65521 / 65521))
  - {name: numPoints, type: uint32, value: n}
  - {name: velocity, type: float3, value: [14, 0.4, -0.1]}
  - {name: yawRate, type: float, value: 0.35}
