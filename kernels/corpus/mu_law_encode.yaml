version: 1
source: mu_law_encode.cu
family: audio_coding
sizes:
  small: {n: 1536}
  medium: {n: 8000 * 180}
  odd: {n: 15000017}
  large: {n: 8000 * 9600}
tiny_sizes:
  tiny: {n: 2048}
  tiny_odd: {n: 1333}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: codes, type: uint8, count: n, output: true}
  - {name: samples, type: int16, count: n, random: [-32768, 32768]}
  - {name: count, type: int, value: n}
