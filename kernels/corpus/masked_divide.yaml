version: 1
source: masked_divide.cu
family: masked_arrays
variables:
  step: 1
sizes:
  small: {n: 2048}
  medium: {n: 900000}
  sliced: {n: 2^22, step: 2}
  odd: {n: 9000011}
  large: {n: 30000000}
tiny_sizes:
  tiny: {n: 1536}
  tiny_odd: {n: 899, step: 2}
grid: ceil(n / 256)
block: 256
arguments:
  - name: quotient
    fields:
      - {name: values, type: float, count: n, output: true}
      - {name: mask, type: bool, count: n, output: true}
      - {name: length, type: int64, value: n}
      - {name: stride, type: int64, value: 1}
      - {name: fill, type: float, value: -9999}
  - name: numerator
    fields:
      - {name: values, type: float, count: n * step, random: [0, 50]}
      - {name: mask, type: bool, count: n * step, pattern: i % 1013 < 70}
      - {name: length, type: int64, value: n}
      - {name: stride, type: int64, value: step}
      - {name: fill, type: float, value: -9999}
  - name: denominator
    fields:
      - {name: values, type: float, count: n, random: [-1, 3]}
      - {name: mask, type: bool, count: n, pattern: i * 37 % 101 < 4}
      - {name: length, type: int64, value: n}
      - {name: stride, type: int64, value: 1}
      - {name: fill, type: float, value: -9999}
  - {name: smallest, type: float, value: 0.01}
