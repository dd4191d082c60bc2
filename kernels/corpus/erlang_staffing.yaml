version: 1
source: erlang_staffing.cu
family: queueing
sizes:
  small: {n: 672, load: 8000}
  medium: {n: 8064, load: 1500}
  odd: {n: 87601, load: 3000}
  large: {n: 700000, load: 250}
tiny_sizes:
  tiny: {n: 768, load: 5}
  tiny_odd: {n: 529, load: 6}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: agents, type: int, count: n, output: true}
  - {name: delayProbability, type: double, count: n, output: true}
  - {name: offeredLoad, type: double, count: n, random: [load / 5, load]}
  - {name: target, type: double, value: 0.2}
  - {name: n, type: int, value: n}
