version: 1
source: utf8_mark_errors.cu
family: text_encoding
sizes:
  small: {n: 2048}
  medium: {n: 2^21}
  odd: {n: 14000029}
  large: {n: 60000000}
tiny_sizes:
  tiny: {n: 2048}
  tiny_odd: {n: 1187}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: invalid, type: bool, count: n, output: true}
  - name: text
    type: uint8
    count: n
    value: [99, 97, 102, 195, 169, 32, 51, 32, 226, 130, 172, 32, 240, 159, 152, 128, 32, 110, 97, 239, 118,
            101, 32, 116, 101, 120, 116, 146, 115, 32, 230, 151, 165, 230, 156, 172, 255, 101, 110, 100, 10]
  - {name: length, type: int, value: n}
