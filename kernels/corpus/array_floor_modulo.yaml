version: 1
source: array_floor_modulo.cu
family: array_expression
variables:
  n: rows * columns
  transposed: 0
  cap: 4096
sizes:
  small: {rows: 24, columns: 64}
  medium: {rows: 700, columns: 1024}
  transposed: {rows: 2000, columns: 1500, transposed: 1}
  odd: {rows: 3001, columns: 2777}
  large: {rows: 6000, columns: 8192}
tiny_sizes:
  tiny: {rows: 24, columns: 64}
  tiny_odd: {rows: 43, columns: 47, transposed: 1, cap: 3}
grid: min(ceil(n / 256), cap)
block: 256
arguments:
  - {name: out, type: int, count: n, output: true}
  - name: dividend
    fields:
      - {name: data, type: int, count: n, random: [-1000000, 1000000]}
      - {name: strides, type: int64, value: ["transposed ? 1 : columns", "transposed ? rows : 1", 0, 0]}
  - name: divisor
    fields:
      - {name: data, type: int, count: rows, random: [-60, 400]}
      - {name: strides, type: int64, value: [1, 0, 0, 0]}
  - name: extents
    fields:
      - {name: size, type: size_t, value: n}
      - {name: shape, type: size_t, value: [rows, columns, 1, 1]}
      - {name: rank, type: int, value: 2}
