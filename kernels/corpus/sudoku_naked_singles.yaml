version: 1
source: sudoku_naked_singles.cu
family: board_games
sizes:
  small: {n: 12, rounds: 6}
  medium: {n: 8192, rounds: 4}
  odd: {n: 30011, rounds: 7}
  large: {n: 131072, rounds: 6}
tiny_sizes:
  tiny: {n: 8, rounds: 3}
  tiny_odd: {n: 5, rounds: 2}
grid: n
block: 81
arguments:
  - name: puzzles # a solved grid with its digits rotated, and over half of its cells erased
    type: uint8
    count: 81 * n
    pattern: >-
      ((i * 7919 % 65521)^2 % 65521 / 65521) < 0.55 ? 0 :
      (i + 3 * floor(i % 81 / 9) + floor(i % 81 / 27) + floor(i / 81)) % 9 + 1
    output: true
  - {name: candidates, type: uint16, count: 81 * n, output: true}
  - {name: rounds, type: int, value: rounds}
