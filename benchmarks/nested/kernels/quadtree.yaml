version: 1
source: quadtree.cu
kernel: quadtree
origin: tuning
independent_launches: true
# Four sets in five have the usual number of points. With skew, every 2nd, 7th and 29th has more, and the points crowd
# towards two sides of the square.
variables:
  n: usual * (trees - div(trees, 5)) + skew * (div(trees, 2) + 4 * div(trees, 7) + 16 * div(trees, 29))
sizes:
  skewed: {trees: 100, usual: 500, skew: 2000, crowding: 3}
  even: {trees: 100, usual: 4200, skew: 0, crowding: 1}
tiny_sizes:
  tiny_skewed: {trees: 7, usual: 20, skew: 50, crowding: 3}
  tiny_even: {trees: 7, usual: 80, skew: 0, crowding: 1}
grid: trees
block: 128
arguments:
  # Room for eight whole levels. Only the roots are filled in.
  - name: nodes
    type: int2
    count: trees * (4^8 - 1) / 3
    output: true
    pattern: >-
      i >= 2 * trees ? 0 :
      usual * (div(i + 1, 2) - div(i + 1, 10)) + skew * (div(i + 1, 4) + 4 * div(i + 1, 14) + 16 * div(i + 1, 58))
  - name: points
    type: int2
    count: n
    output: true
    pattern: floor(2^16 * (i * i % 1000003 * 618041 % 1000003 / 1000003)^crowding)
  - {name: scratch, type: int2, count: n, output: true}
  - {name: trees, type: int, value: trees}
  - {name: first_node, type: int, value: 0}
  - {name: depth, type: int, value: 0}
