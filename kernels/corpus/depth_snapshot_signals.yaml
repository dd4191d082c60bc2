version: 1
source: depth_snapshot_signals.cu
family: order_book
variables:
  bit: 2^(-149) # the float k * bit has the bits of the integer k
sizes:
  small: {n: 1024}
  medium: {n: 163840}
  odd: {n: 800011}
  large: {n: 3072000}
tiny_sizes:
  tiny: {n: 512}
  tiny_odd: {n: 397}
grid: ceil(n / 128)
block: 128
arguments:
  - name: snapshots
    type: float
    count: 22 * n
    pattern: >-
      i % 2 == 0 or i % 22 == 21 ? (1 + i * 7919 % 499) * bit :
      50 + floor(i / 22) % 173 / 100 + (i % 22 < 10 ? -(i % 22) : i % 22 - 10) / 200
  - {name: signals, type: uint32, count: 5 * n, output: true}
  - {name: orderSize, type: int, value: 1000}
  - {name: n, type: int, value: n}
