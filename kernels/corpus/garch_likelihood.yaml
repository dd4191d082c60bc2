version: 1
source: garch_likelihood.cu
family: econometrics
sizes:
  small: {assets: 512, days: 250}
  medium: {assets: 2048, days: 750}
  odd: {assets: 5003, days: 1261}
  wide: {assets: 262144, days: 60}
  large: {assets: 8192, days: 2000}
tiny_sizes:
  tiny: {assets: 512, days: 8}
  tiny_odd: {assets: 397, days: 7}
grid: ceil(assets / 128)
block: 128
arguments:
  - {name: logLikelihood, type: double, count: assets, output: true}
  - {name: variance, type: double, count: days * assets, output: true}
  - {name: returns, type: double, count: days * assets, random: [-0.03, 0.03]}
  - {name: omega, type: double, count: assets, random: [5e-6, 3e-5]}
  - {name: alpha, type: double, count: assets, random: [0.03, 0.1]}
  - {name: beta, type: double, count: assets, random: [0.8, 0.89]}
  - {name: days, type: size_t, value: days}
  - {name: assets, type: size_t, value: assets}
