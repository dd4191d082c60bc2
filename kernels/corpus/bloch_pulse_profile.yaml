version: 1
source: bloch_pulse_profile.cu
family: spectroscopy
sizes:
  small: {offsets: 64, scales: 16, steps: 128}
  long: {offsets: 256, scales: 32, steps: 2000}
  medium: {offsets: 512, scales: 128, steps: 64}
  odd: {offsets: 1001, scales: 301, steps: 75}
  large: {offsets: 2048, scales: 512, steps: 100}
tiny_sizes:
  tiny: {offsets: 32, scales: 32, steps: 6}
  tiny_odd: {offsets: 37, scales: 19, steps: 5}
grid: [ceil(offsets / 16), ceil(scales / 16)]
block: [16, 16]
arguments:
  - {name: mx, type: float, count: offsets * scales, output: true}
  - {name: my, type: float, count: offsets * scales, output: true}
  - {name: mz, type: float, count: offsets * scales, output: true}
  - {name: pulse, type: float, count: steps, pattern: 9400 * (i + 0.5) * (steps - i - 0.5) / steps^2}
  - {name: offset, type: float, count: offsets, pattern: 12000 * (i / offsets - 0.5)}
  - {name: fieldScale, type: float, count: scales, pattern: 0.5 + i / scales}
  - {name: decay, type: float, count: 2, value: [0.99999, 0.9998]}
  - {name: dt, type: float, value: 0.001 / steps}
  - {name: steps, type: uint32, value: steps}
  - {name: offsets, type: uint32, value: offsets}
  - {name: scales, type: uint32, value: scales}
