version: 1
source: markov_steps_mma.cu
family: tensor_tiles
sizes:
  small: {tiles: 32, steps: 40}
  medium: {tiles: 8192, steps: 24}
  odd: {tiles: 30011, steps: 37}
  large: {tiles: 131072, steps: 120}
tiny_sizes:
  tiny: {tiles: 16, steps: 4}
  tiny_odd: {tiles: 13, steps: 3}
grid: ceil(tiles / 4)
block: 128
arguments:
  - {name: after, type: float, count: 128 * tiles, output: true}
  - {name: before, type: float, count: 128 * tiles, random: [0, 0.25]}
  - {name: transitions, type: float, count: 64 * steps,
     pattern: "(i % 64) % 9 == 0 ? 0.972 : 0.001 * ((i - floor(i / 8) + 64) % 8)"}
  - {name: steps, type: int, value: steps}
  - {name: tiles, type: int, value: tiles}
