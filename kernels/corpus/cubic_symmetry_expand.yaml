version: 1
source: cubic_symmetry_expand.cu
family: crystal_lattice
variables:
  bit: 2^(-149) # the float k * bit has the bits of the integer k
sizes:
  small: {n: 20}
  medium: {n: 16384}
  odd: {n: 70001}
  large: {n: 320000}
tiny_sizes:
  tiny: {n: 12}
  tiny_odd: {n: 7}
grid: n
block: 48
arguments:
  - name: unique
    type: float
    count: 5 * n
    pattern: "i % 5 == 4 ? (1 + i % 83) * bit : ((i * 7919 % 65521)^2 % 65521 / 65521)"
  - {name: expanded, type: uint32, count: 5 * 48 * n, output: true}
