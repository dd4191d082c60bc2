version: 1
source: chained_longest_match.cu
family: text_distance
sizes:
  small: {n: 1024, reference: 2000000, depth: 1024}
  medium: {n: 11264, reference: 2000000, depth: 256}
  odd: {n: 64007, reference: 1000000, depth: 384}
  large: {n: 600000, reference: 4000000, depth: 32}
tiny_sizes:
  tiny: {n: 768, reference: 4000, depth: 5}
  tiny_odd: {n: 541, reference: 3001, depth: 6}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: matchLength, type: int, count: n, output: true}
  - {name: matchStart, type: int, count: n, output: true}
  - {name: text, type: uint8, count: n + 32, random: [97, 101]}
  - {name: reference, type: uint8, count: reference + 32, random: [97, 101]}
  - {name: head, type: int, count: 4096, random: [floor(reference * 3 / 4), reference]}
  - {name: previous, type: int, count: reference, pattern: "max(i - 1 - (i * 7919) % 1543, -1)"}
  - {name: maxChain, type: int, value: depth}
  - {name: n, type: int, value: n}
