version: 1
source: line_by_line_absorption.cu
family: spectroscopy
sizes:
  small: {n: 1024, lines: 200}
  narrow: {n: 8192, lines: 4000}
  medium: {n: 131072, lines: 96}
  odd: {n: 400009, lines: 157}
  large: {n: 2^21, lines: 192}
tiny_sizes:
  tiny: {n: 1024, lines: 6}
  tiny_odd: {n: 777, lines: 5}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: absorption, type: float, count: n, output: true}
  - {name: wavenumber, type: float, count: n, pattern: 600 + 100 * i / n}
  - {name: centre, type: float, count: lines, random: [600, 700]}
  - {name: strength, type: float, count: lines, random: [0.01, 2]}
  - {name: halfWidth, type: float, count: lines, random: [0.05, 0.6]}
  - {name: lorentzPart, type: float, count: lines, random: [0.2, 0.9]}
  - {name: numLines, type: int, count: 1, value: lines}
  - {name: numPoints, type: int, value: n}
