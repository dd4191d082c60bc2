version: 1
source: latin1_lower_case.cu
family: text_encoding
variables:
  skew: 0
sizes:
  small: {n: 1024}
  medium: {n: 3000000}
  substring: {n: 12000000, skew: 5}
  odd: {n: 25000009}
  large: {n: 5 * 2^24}
tiny_sizes:
  tiny: {n: 2048}
  tiny_odd: {n: 1429, skew: 5}
grid: ceil(n / 128)
block: 128
arguments:
  - {name: lower, type: uint8, count: n, output: true}
  - {name: text, type: uint8, count: n, random: [32, 256], offset: skew}
  - {name: length, type: size_t, value: n}
