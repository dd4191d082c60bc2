version: 1
source: base64_encode.cu
family: text_encoding
sizes:
  small: {n: 1280}
  medium: {n: 700000}
  odd: {n: 5592407}
  large: {n: 40000000}
tiny_sizes:
  tiny: {n: 1536}
  tiny_odd: {n: 947}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: text, type: uchar4, count: n, output: true}
  - {name: data, type: uchar3, count: n, random: [0, 256]}
  - {name: groups, type: int, value: n}
