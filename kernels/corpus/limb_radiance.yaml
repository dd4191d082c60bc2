version: 1
source: limb_radiance.cu
family: radiative_transfer
sizes:
  small: {channels: 64, rays: 16, shells: 40}
  fine: {channels: 128, rays: 64, shells: 600}
  medium: {channels: 2048, rays: 32, shells: 48}
  odd: {channels: 5001, rays: 45, shells: 91}
  large: {channels: 16384, rays: 64, shells: 120}
tiny_sizes:
  tiny: {channels: 64, rays: 16, shells: 4}
  tiny_odd: {channels: 41, rays: 11, shells: 5}
grid: [ceil(channels / 32), ceil(rays / 8)]
block: [32, 8]
arguments:
  - {name: radiance, type: float, count: rays * channels, output: true}
  - {name: transmission, type: float, count: rays * channels, output: true}
  - {name: absorption, type: float, count: shells * channels, random: [0, 0.002]}
  - {name: planck, type: float, count: shells * channels, random: [20, 90]}
  - {name: altitude, type: float, count: shells + 1, pattern: 8 + 72 * i / shells}
  - {name: tangentShell, type: int, count: rays, pattern: floor(0.8 * i * shells / rays)}
  - {name: shells, type: int, value: shells}
  - {name: channels, type: int, value: channels}
  - {name: rays, type: int, value: rays}
