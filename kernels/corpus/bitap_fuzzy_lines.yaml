version: 1
source: bitap_fuzzy_lines.cu
family: text_distance
sizes:
  small: {lines: 1024, width: 16000, length: 16}
  medium: {lines: 9216, width: 2500, length: 14}
  odd: {lines: 59999, width: 3001, length: 14}
  large: {lines: 400000, width: 300, length: 12}
tiny_sizes:
  tiny: {lines: 768, width: 12, length: 5}
  tiny_odd: {lines: 531, width: 11, length: 5}
grid: ceil(lines / 256)
block: 256
arguments:
  - {name: matches, type: uint32, count: 3 * lines, output: true}
  - {name: text, type: uint8, count: lines * width, random: [97, 100]}
  - {name: pattern, type: uint8, count: length, random: [97, 100]}
  - {name: patternLength, type: int, value: length}
  - {name: width, type: size_t, value: width}
  - {name: lines, type: uint32, value: lines}
