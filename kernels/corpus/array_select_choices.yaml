version: 1
source: array_select_choices.cu
family: array_indexing
variables:
  transposed: 0
  cap: 2^30
sizes:
  small: {n: 768, options: 4}
  medium: {n: 500000, options: 3}
  capped: {n: 8000000, options: 2, cap: 2112}
  odd: {n: 4000037, options: 3, transposed: 1}
  large: {n: 2^24, options: 2}
tiny_sizes:
  tiny: {n: 1024, options: 4}
  tiny_odd: {n: 1101, options: 3, transposed: 1, cap: 5}
grid: min(ceil(n / 128), cap)
block: 128
arguments:
  - name: out
    fields:
      - {name: data, type: double, count: n, output: true}
      - {name: size, type: size_t, value: n}
      - {name: shape, type: int64, value: n}
      - {name: strides, type: int64, value: 8}
  - name: which
    fields:
      - {name: data, type: int8, count: n, random: [-1, options]}
      - {name: size, type: size_t, value: n}
      - {name: shape, type: int64, value: n}
      - {name: strides, type: int64, value: 1}
  - name: choices
    fields:
      - {name: data, type: double, count: options * n, random: [-100, 100]}
      - {name: size, type: size_t, value: options * n}
      - {name: shape, type: int64, value: [options, n]}
      - {name: strides, type: int64, value: ["transposed ? 8 : 8 * n", "transposed ? 8 * options : 8"]}
