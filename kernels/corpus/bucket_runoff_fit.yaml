version: 1
source: bucket_runoff_fit.cu
family: hydrology
sizes:
  small: {n: 16, days: 365}
  medium: {n: 2048, days: 90}
  odd: {n: 20011, days: 61}
  large: {n: 65536, days: 90}
tiny_sizes:
  tiny: {n: 16, days: 20}
  tiny_odd: {n: 11, days: 17}
grid: n
block: 1
arguments:
  - name: sets
    type: float
    count: 4 * n
    pattern: >-
      (1 + 2 * ((i * 7919 % 65521)^2 % 65521 / 65521)) *
      (i % 4 == 1 ? 100 : (i % 4 == 3 ? 0.04 : 1.5))
  - {name: precipitation, type: float, count: days, random: [0, 9]}
  - {name: temperature, type: float, count: days, random: [-8, 18]}
  - {name: gauged, type: float, count: days, random: [0.5, 4]}
  - {name: squaredError, type: float, count: n, output: true}
  - {name: days, type: int, value: days}
