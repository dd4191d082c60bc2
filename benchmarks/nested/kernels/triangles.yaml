version: 1
source: triangles.cu
kernel: triangles
origin: tuning
# The lists are stored by rank, and vertex i has the rank i * 7919 % n. The first `top` ranks have `most` neighbours,
# and each further tier has twice the vertices and half the degree. The ranks after the last tier have no edges.
# A list takes one vertex from each of as many equal ranges as it has entries, so it is sorted. Only the entries above
# a list's own vertex count as edges.
variables:
  listed: top * (2^tiers - 1)
sizes:
  skewed: {n: 17000, tiers: 9, top: 32, most: 2048}
  even: {n: 17000, tiers: 1, top: 16352, most: 36}
tiny_sizes:
  tiny_skewed: {n: 270, tiers: 7, top: 2, most: 128}
  tiny_even: {n: 270, tiers: 1, top: 254, most: 9}
grid: ceil(n / 128)
block: 128
arguments:
  - {name: counts, type: int, count: n, output: true}
  - name: graph
    fields:
      - name: begins
        type: int
        count: n
        pattern: >-
          i * 7919 % n >= listed ? 0 :
          top * most * (floor(log2(div(i * 7919 % n, top) + 1)) - 1)
          + (i * 7919 % n + top) * most / 2^floor(log2(div(i * 7919 % n, top) + 1))
      - name: degrees
        type: int
        count: n
        pattern: "i * 7919 % n >= listed ? 0 : most / 2^floor(log2(div(i * 7919 % n, top) + 1))"
      - name: neighbours
        type: int
        count: tiers * top * most
        pattern: >-
          (i % (most / 2^div(i, top * most))) * div(n, most / 2^div(i, top * most))
          + i * i % 1000003 * 618041 % 1000003 % div(n, most / 2^div(i, top * most))
  - {name: n, type: int, value: n}
