version: 1
source: pid_gain_sweep.cu
family: control_simulation
sizes:
  small: {nx: 16, ny: 16, steps: 30000}
  medium: {nx: 96, ny: 96, steps: 6000}
  odd: {nx: 301, ny: 243, steps: 12000}
  wide: {nx: 176, ny: 160, steps: 2500}
  large: {nx: 1024, ny: 768, steps: 1000}
tiny_sizes:
  tiny: {nx: 32, ny: 32, steps: 10}
  tiny_odd: {nx: 37, ny: 19, steps: 9}
grid: [ceil(nx / 16), ceil(ny / 16)]
block: [16, 16]
arguments:
  - {name: cost, type: float, count: nx * ny, output: true}
  - {name: proportional, type: float, count: nx, pattern: 0.5 + 6 * i / nx}
  - {name: integral, type: float, count: ny, pattern: 0.05 + 2 * i / ny}
  - {name: derivative, type: float, value: 0.6}
  - {name: dt, type: float, value: 0.002}
  - {name: steps, type: int, value: steps}
  - {name: nx, type: int, value: nx}
  - {name: ny, type: int, value: ny}
