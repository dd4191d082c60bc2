version: 1
source: levenshtein_to_query.cu
family: text_distance
sizes:
  small: {n: 512, longest: 64, length: 600}
  medium: {n: 6400, longest: 64, length: 150}
  odd: {n: 41003, longest: 48, length: 256}
  large: {n: 400000, longest: 32, length: 48}
tiny_sizes:
  tiny: {n: 512, longest: 6, length: 5}
  tiny_odd: {n: 301, longest: 8, length: 4}
grid: ceil(n / 128)
block: 128
arguments:
  - {name: distances, type: int, count: n, output: true}
  - {name: entries, type: uint8, count: n * longest, random: [97, 105]}
  - {name: lengths, type: int, count: n, random: [longest / 2, longest + 1]}
  - {name: query, type: uint8, count: length, random: [97, 105]}
  - {name: queryLength, type: int, value: length}
  - {name: pitch, type: int, value: longest}
  - {name: n, type: int, value: n}
