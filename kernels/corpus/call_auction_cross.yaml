version: 1
source: call_auction_cross.cu
family: order_book
sizes:
  small: {n: 30}
  medium: {n: 12000}
  odd: {n: 77773}
  large: {n: 400000}
tiny_sizes:
  tiny: {n: 16}
  tiny_odd: {n: 13}
grid: n
block: 20
arguments:
  - name: books
    type: int
    count: 60 * n
    pattern: >-
      i % 3 == 0 ? 1000 + floor(i / 60) % 811 + i % 60 :
      floor(900 * ((i * 7919 % 65521)^2 % 65521 / 65521))
  - {name: clearingPrice, type: int, count: n, output: true}
  - {name: tradedVolume, type: int, count: n, output: true}
