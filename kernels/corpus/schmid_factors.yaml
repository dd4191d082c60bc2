version: 1
source: schmid_factors.cu
family: crystal_lattice
sizes:
  small: {grains: 30}
  medium: {grains: 25000}
  odd: {grains: 123457}
  large: {grains: 640000}
tiny_sizes:
  tiny: {grains: 32}
  tiny_odd: {grains: 19}
grid: grains
block: 12
arguments:
  - {name: euler, type: float3, count: grains, random: [0, 3.14]}
  - {name: factors, type: float, count: 12 * grains, output: true}
  - {name: primary, type: int, count: grains, output: true}
