version: 1
source: d8_flow_direction.cu
family: hydrology
sizes:
  small: {rows: 12, columns: 256}
  medium: {rows: 768, columns: 1024}
  odd: {rows: 1801, columns: 2111}
  large: {rows: 4096, columns: 5120}
tiny_sizes:
  tiny: {rows: 4, columns: 256}
  tiny_odd: {rows: 3, columns: 301}
grid: [rows, ceil(columns / 256)]
block: [1, 256]
arguments:
  - {name: elevation, type: float, count: rows * columns, random: [200, 230]}
  - {name: direction, type: uint8, count: rows * columns, output: true}
  - {name: slope, type: float, count: rows * columns, output: true}
  - {name: rows, type: int, value: rows}
  - {name: columns, type: int, value: columns}
  - {name: cellSize, type: float, value: 30}
