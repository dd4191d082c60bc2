version: 1
source: pollard_rho_factor.cu
family: number_theory
sizes:
  small: {n: 768, limit: 600}
  medium: {n: 10240, limit: 200}
  odd: {n: 81001, limit: 400}
  large: {n: 524288, limit: 64}
tiny_sizes:
  tiny: {n: 768, limit: 3}
  tiny_odd: {n: 555, limit: 4}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: factors, type: uint32, count: n, output: true}
  - {name: numbers, type: uint32, count: n, pattern: 30 * (4e7 + (i * 7919) % 9e7) + 7 + 6 * (i % 3)}
  - {name: limit, type: int, value: limit}
  - {name: n, type: int, value: n}
