version: 1
source: connect_four_playouts.cu
family: board_games
sizes:
  small: {n: 7, plies: 4}
  medium: {n: 2400, plies: 6}
  odd: {n: 9001, plies: 5}
  large: {n: 40000, plies: 6}
tiny_sizes:
  tiny: {n: 4, plies: 6}
  tiny_odd: {n: 3, plies: 5}
grid: n
block: 100
arguments:
  - {name: openings, type: uint8, count: n * plies, random: [0, 7]}
  - {name: openingLength, type: int, value: plies}
  - {name: seed, type: uint32, value: 90173}
  - {name: tally, type: int, count: 3 * n, output: true}
