version: 1
source: array_log_add_exp.cu
family: array_expression
variables:
  n: planes * rows * columns
  step: 1
  shared_plane: 0
sizes:
  small: {planes: 2, rows: 8, columns: 64}
  medium: {planes: 12, rows: 256, columns: 256}
  sliced: {planes: 30, rows: 300, columns: 640, step: 2}
  odd: {planes: 37, rows: 411, columns: 523, shared_plane: 1}
  large: {planes: 128, rows: 512, columns: 512}
tiny_sizes:
  tiny: {planes: 2, rows: 12, columns: 32}
  tiny_odd: {planes: 3, rows: 7, columns: 29, step: 2, shared_plane: 1}
grid: ceil(n / 128)
block: 128
arguments:
  - name: out
    fields:
      - {name: data, type: float, count: n, output: true}
      - {name: shape, type: int64, value: [planes, rows, columns]}
      - {name: strides, type: int64, value: [4 * rows * columns, 4 * columns, 4]}
  - name: a
    fields:
      - {name: data, type: float, count: n * step, random: [-12, 0]}
      - {name: shape, type: int64, value: [planes, rows, columns]}
      - {name: strides, type: int64, value: [4 * rows * columns * step, 4 * columns * step, 4 * step]}
  - name: b
    fields:
      - {name: data, type: float, count: "shared_plane ? rows * columns : n", random: [-12, 0]}
      - {name: shape, type: int64, value: [planes, rows, columns]}
      - {name: strides, type: int64, value: ["shared_plane ? 0 : 4 * rows * columns", 4 * columns, 4]}
  - {name: size, type: int64, value: n}
