version: 1
source: segment_bounding_boxes.cu
family: extent_tracking
variables:
  n: width * height
sizes:
  small: {width: 64, height: 32}
  medium: {width: 256, height: 192}
  odd: {width: 501, height: 375}
  large: {width: 1024, height: 576}
tiny_sizes:
  tiny: {width: 64, height: 16}
  tiny_odd: {width: 45, height: 19}
grid: [ceil(width / 32), ceil(height / 8)]
block: [32, 8]
arguments:
  - {name: boxes, type: int, count: 4 * 64, value: [1000000, 1000000, -1, -1], output: true}
  - {name: classSets, type: uint64, count: 64, output: true}
  - {name: labels, type: int, count: n,
     pattern: floor(7.9 * ((i % width) / width)^2) + 8 * floor(7.9 * (i / n)^3)}
  - {name: classes, type: uint8, count: n, pattern: floor(56 * i / n) + i % 5}
  - {name: width, type: int, value: width}
  - {name: height, type: int, value: height}
