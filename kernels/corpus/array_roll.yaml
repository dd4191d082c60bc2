version: 1
source: array_roll.cu
family: array_indexing
variables:
  n: rows * columns
  transposed: 0
sizes:
  small: {rows: 32, columns: 48}
  medium: {rows: 1024, columns: 1024}
  transposed: {rows: 2048, columns: 3000, transposed: 1}
  odd: {rows: 3511, columns: 4099}
  large: {rows: 6400, columns: 8192}
tiny_sizes:
  tiny: {rows: 32, columns: 48}
  tiny_odd: {rows: 23, columns: 41, transposed: 1}
grid: ceil(n / 256)
block: 256
arguments:
  - name: out
    fields:
      - {name: data, type: float, count: n, output: true}
      - {name: shape, type: int64, value: [rows, columns]}
      - {name: strides, type: int64, value: [columns, 1]}
  - name: in
    fields:
      - {name: data, type: float, count: n, random: [-1, 1]}
      - {name: shape, type: int64, value: [rows, columns]}
      - {name: strides, type: int64, value: ["transposed ? 1 : columns", "transposed ? rows : 1"]}
  - {name: rowShift, type: int64, value: floor(rows / 2)}
  - {name: columnShift, type: int64, value: floor(columns / 2)}
