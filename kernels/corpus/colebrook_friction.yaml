version: 1
source: colebrook_friction.cu
family: root_finding
sizes:
  small: {blocks: 2, n: 500000}
  medium: {blocks: 32, n: 2097152}
  odd: {blocks: 100, n: 12000017}
  wide: {blocks: 64, n: 25000000}
  large: {blocks: 1056, n: 33554432}
tiny_sizes:
  tiny: {blocks: 2, n: 2560}
  tiny_odd: {blocks: 2, n: 2171}
grid: blocks
block: 1024
arguments:
  - {name: friction, type: float, count: n, output: true}
  - {name: reynolds, type: float, count: n, random: [4000, 2000000]}
  - {name: roughness, type: float, count: n, random: [0.00001, 0.03]}
  - {name: n, type: size_t, value: n}
