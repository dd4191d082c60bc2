version: 1
source: masked_kleene_and.cu
family: masked_arrays
variables:
  skip: 0
  step: 1
sizes:
  small: {n: 1024}
  medium: {n: 2^21}
  sliced: {n: 10000000, step: 2}
  odd: {n: 17000023, skip: 3}
  large: {n: 3 * 2^24}
tiny_sizes:
  tiny: {n: 1024}
  tiny_odd: {n: 837, skip: 3, step: 2}
grid: ceil(n / 128)
block: 128
arguments:
  - name: result
    fields:
      - {name: value, type: bool, count: n, output: true}
      - {name: known, type: bool, count: n, output: true}
      - {name: offset, type: int64, value: 0}
      - {name: stride, type: int64, value: 1}
  - name: left
    fields:
      - {name: value, type: bool, count: n + skip, random: [0, 2]}
      - {name: known, type: bool, count: n + skip, value: [1, 1, 1, 0, 1, 1, 1, 1, 1, 0, 1]}
      - {name: offset, type: int64, value: skip}
      - {name: stride, type: int64, value: 1}
  - name: right
    fields:
      - {name: value, type: bool, count: n * step, random: [0, 2]}
      - {name: known, type: bool, count: n * step, value: [1, 0, 1, 1, 1, 1, 1]}
      - {name: offset, type: int64, value: 0}
      - {name: stride, type: int64, value: step}
  - {name: rows, type: int64, value: n}
