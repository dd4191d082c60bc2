version: 1
source: mid_side_lifting.cu
family: audio_coding
sizes:
  small: {n: 1024}
  medium: {n: 48000 * 40}
  odd: {n: 44100 * 217 + 1}
  large: {n: 48000 * 1000}
tiny_sizes:
  tiny: {n: 1024}
  tiny_odd: {n: 883}
grid: ceil(n / 128)
block: 128
arguments:
  - {name: mid, type: int16, count: n, output: true}
  - {name: side, type: int16, count: n, output: true}
  - {name: stereo, type: int16, count: 2 * n, random: [-20000, 20000]}
  - {name: frames, type: size_t, value: n}
