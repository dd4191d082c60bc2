version: 1
source: durand_kerner_roots.cu
family: root_finding
sizes:
  small: {n: 256, degree: 24, sweeps: 50}
  medium: {n: 4096, degree: 12, sweeps: 40}
  odd: {n: 30011, degree: 16, sweeps: 40}
  large: {n: 300000, degree: 6, sweeps: 24}
tiny_sizes:
  tiny: {n: 384, degree: 3, sweeps: 2}
  tiny_odd: {n: 269, degree: 2, sweeps: 3}
grid: ceil(n / 128)
block: 128
arguments:
  - {name: roots, type: double2, count: n * degree, output: true}
  - {name: coefficients, type: double, count: n * degree, random: [-1, 1]}
  - {name: degree, type: int, value: degree}
  - {name: sweeps, type: int, value: sweeps}
  - {name: n, type: int, value: n}
