version: 1
source: kramers_kronig.cu
family: spectroscopy
sizes:
  small: {points: 128, samples: 8}
  few: {points: 2048, samples: 8}
  medium: {points: 256, samples: 256}
  odd: {points: 901, samples: 203}
  large: {points: 1024, samples: 768}
tiny_sizes:
  tiny: {points: 32, samples: 32}
  tiny_odd: {points: 37, samples: 11}
grid: [ceil(points / 32), ceil(samples / 8)]
block: [32, 8]
arguments:
  - {name: refraction, type: double, count: points * samples, output: true}
  - {name: extinction, type: double, count: points * samples, random: [0, 0.3]}
  - {name: frequency, type: double, count: points, pattern: 400 + 2 * i}
  - {name: background, type: double, count: samples, random: [1.3, 1.7]}
  - {name: step, type: double, value: 2}
  - {name: points, type: int, value: points}
  - {name: samples, type: int, value: samples}
