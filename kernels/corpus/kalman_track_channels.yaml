version: 1
source: kalman_track_channels.cu
family: control_simulation
sizes:
  small: {channels: 1024, samples: 3000}
  medium: {channels: 8192, samples: 2048}
  odd: {channels: 66001, samples: 600}
  large: {channels: 393216, samples: 128}
tiny_sizes:
  tiny: {channels: 768, samples: 8}
  tiny_odd: {channels: 523, samples: 7}
grid: ceil(channels / 256)
block: 256
arguments:
  - {name: filtered, type: float, count: channels * samples, output: true}
  - {name: measured, type: float, count: channels * samples, random: [-2, 2]}
  - {name: sensorVariance, type: float, count: channels, random: [0.5, 2]}
  - {name: processVariance, type: float, value: 0.05}
  - {name: dt, type: float, value: 0.1}
  - {name: samples, type: size_t, value: samples}
  - {name: channels, type: size_t, value: channels}
