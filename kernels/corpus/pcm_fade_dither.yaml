version: 1
source: pcm_fade_dither.cu
family: audio_coding
variables:
  channels: 1
sizes:
  small: {n: 2048}
  medium: {n: 24000 * 60}
  stereo: {n: 48000 * 200, channels: 2}
  odd: {n: 22050 * 601 + 1}
  large: {n: 48000 * 1200}
tiny_sizes:
  tiny: {n: 1536}
  tiny_odd: {n: 1003, channels: 2}
grid: ceil(n / 256)
block: 256
arguments:
  - name: s
    fields:
      - {name: waveform, type: bfloat16, count: n, random: [-1, 1]}
      - {name: pcm, type: int16, count: n * channels, output: true}
      - {name: frames, type: int64, value: n}
      - {name: waveformStride, type: int64, value: 1}
      - {name: channels, type: int64, value: channels}
      - {name: channel, type: int64, value: channels - 1}
      - {name: gain, type: float, value: 33000}
      - {name: fadeInRate, type: float, value: 20 / n}
      - {name: fadeOutRate, type: float, value: 8 / n}
      - {name: ditherLevel, type: float, value: 1}
      - {name: ceiling, type: float, value: 32400}
      - {name: seed, type: unsigned, value: 20417}
