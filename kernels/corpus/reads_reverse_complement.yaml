version: 1
source: reads_reverse_complement.cu
family: sequencing_reads
variables:
  n: reads * length
sizes:
  small: {reads: 16, length: 128}
  medium: {reads: 16000, length: 100}
  odd: {reads: 77777, length: 151}
  large: {reads: 2^18, length: 250}
tiny_sizes:
  tiny: {reads: 24, length: 64}
  tiny_odd: {reads: 7, length: 151}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: opposite, type: uint8, count: n, output: true}
  - name: reads
    type: uint8
    count: n
    value: [71, 65, 84, 84, 65, 67, 65, 71, 71, 67, 84, 67, 65, 65, 84, 71, 67, 67, 71, 84, 78, 65, 67,
            84, 71, 71, 65, 84, 67, 67, 84, 65, 71, 67, 84, 84, 65]
  - {name: readLength, type: unsigned, value: length}
  - {name: totalBases, type: unsigned, value: n}
