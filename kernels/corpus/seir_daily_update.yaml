version: 1
source: seir_daily_update.cu
family: agent_models
variables:
  districts: ceil(n / 400)
sizes:
  small: {n: 3072}
  medium: {n: 1024000}
  odd: {n: 4000037}
  large: {n: 14336000}
tiny_sizes:
  tiny: {n: 2048}
  tiny_odd: {n: 1303}
grid: ceil(n / 512)
block: 512
arguments:
  - name: people # the third word holds the days, the stage and the age
    type: uint32
    count: 3 * n
    pattern: >-
      i % 3 == 0 ? (i % 9973 + 1) * i % 4294967296 : (i % 3 == 1 ? floor(i / 1200) :
      i % 11 + 65536 * max(i * 5 % 13 - 9, 0) + 16777216 * (i * 17 % 89))
    output: true
  - {name: forceOfInfection, type: float, count: districts, random: [0.005, 0.08]}
  - {name: newCases, type: int, count: districts, output: true}
  - {name: population, type: int, value: n}
