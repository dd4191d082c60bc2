version: 1
source: schelling_discontent.cu
family: agent_models
variables:
  bit: 2^(-149) # the float k * bit has the bits of the integer k
sizes:
  small: {size: 40, radius: 2}
  medium: {size: 600, radius: 1}
  odd: {size: 1237, radius: 2}
  large: {size: 3000, radius: 1}
tiny_sizes:
  tiny: {size: 30, radius: 1}
  tiny_odd: {size: 17, radius: 2}
grid: [ceil(size / 10), ceil(size / 10)]
block: [10, 10]
arguments:
  - name: town
    type: float
    count: 3 * size * size
    pattern: >-
      i % 3 == 0 ? floor(0.8 + 2.2 * ((i * 7919 % 65521)^2 % 65521 / 65521)) * bit :
      (i % 3 == 1 ? 0.3 + i * 37 % 101 / 400 : i % 29 * bit)
  - {name: wantsToMove, type: bool, count: size * size, output: true}
  - {name: similarity, type: float, count: size * size, output: true}
  - {name: size, type: int, value: size}
  - {name: radius, type: int, value: radius}
