version: 1
source: becke_grid_weights.cu
family: quantum_chemistry
sizes:
  small: {points: 768, atoms: 6}
  coarse: {points: 6144, atoms: 40}
  medium: {points: 98304, atoms: 8}
  odd: {points: 250007, atoms: 13}
  large: {points: 786432, atoms: 18}
tiny_sizes:
  tiny: {points: 512, atoms: 3}
  tiny_odd: {points: 397, atoms: 4}
grid: ceil(points / 128)
block: 128
arguments:
  - {name: weight, type: float, count: points, output: true}
  - {name: cell, type: float, count: atoms * points, output: true}
  - {name: total, type: float, count: points, output: true}
  - {name: grid, type: float, count: 3 * points, random: [-6, 6]}
  - {name: quadrature, type: float, count: points, random: [0.001, 0.1]}
  - {name: owner, type: uint32, count: points, pattern: floor(i * atoms / points)}
  - {name: nuclei, type: float, count: 3 * atoms, random: [-5, 5]}
  - {name: atoms, type: uint32, value: atoms}
  - {name: points, type: uint32, value: points}
