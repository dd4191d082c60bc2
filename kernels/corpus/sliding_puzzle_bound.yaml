version: 1
source: sliding_puzzle_bound.cu
family: board_games
sizes:
  small: {n: 24}
  medium: {n: 32768}
  odd: {n: 150001}
  large: {n: 600000}
tiny_sizes:
  tiny: {n: 16}
  tiny_odd: {n: 11}
grid: n
block: [5, 5]
arguments:
  - name: states # affine maps modulo 25, whose factors are not multiples of 5
    type: int8
    count: 25 * n
    pattern: (i * (floor(i / 25) % 4 + 1 + 5 * (floor(i / 25) % 7)) + floor(i / 25) % 23) % 25
  - {name: depth, type: int, count: n, random: [10, 60]}
  - {name: cost, type: int, count: n, output: true}
