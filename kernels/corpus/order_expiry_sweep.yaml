version: 1
source: order_expiry_sweep.cu
family: order_book
sizes:
  small: {n: 2048}
  medium: {n: 409600}
  odd: {n: 1700009}
  large: {n: 6000000}
tiny_sizes:
  tiny: {n: 1024}
  tiny_odd: {n: 709}
grid: min(ceil(n / 256), 8192)
block: 256
arguments:
  - name: orders # the fourth word holds the quantities; the fifth the account, instrument and side
    type: int64
    count: 5 * n
    pattern: >-
      i % 5 == 0 ? i : (i % 5 < 3 ? 9000 + i * 7919 % 2003 :
      (i % 5 == 3 ? 100 + i % 901 + 2^32 * (i % 97) :
      i % 5003 + 2^32 * (i * 31 % 499) + 2^48 * (i % 7 % 2)))
    output: true
  - {name: referencePrice, type: int64, count: 499, random: [9800, 10200]}
  - {name: released, type: int64, count: n, output: true}
  - {name: now, type: int64, value: 9300}
  - {name: bandPercent, type: int, value: 7}
  - {name: count, type: size_t, value: n}
