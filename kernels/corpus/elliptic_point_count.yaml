version: 1
source: elliptic_point_count.cu
family: number_theory
sizes:
  small: {curves: 16, p: 32749}
  medium: {curves: 192, p: 8191}
  odd: {curves: 1101, p: 16381}
  large: {curves: 16384, p: 1021}
tiny_sizes:
  tiny: {curves: 12, p: 61}
  tiny_odd: {curves: 9, p: 43}
grid: ceil(curves / 4)
block: 128
arguments:
  - {name: points, type: int, count: curves, output: true}
  - {name: a, type: uint32, count: curves, random: [1, p]}
  - {name: b, type: uint32, count: curves, random: [1, p]}
  - {name: p, type: uint32, value: p}
  - {name: curves, type: int, value: curves}
