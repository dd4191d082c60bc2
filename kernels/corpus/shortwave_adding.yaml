version: 1
source: shortwave_adding.cu
family: radiative_transfer
variables:
  levels: ncol * (nlay + 1)
sizes:
  small: {ncol: 512, nlay: 20, nband: 4}
  medium: {ncol: 4096, nlay: 48, nband: 14}
  odd: {ncol: 13825, nlay: 61, nband: 14}
  large: {ncol: 196608, nlay: 40, nband: 6}
tiny_sizes:
  tiny: {ncol: 1024, nlay: 3, nband: 2}
  tiny_odd: {ncol: 589, nlay: 5, nband: 2}
grid: ceil(ncol / 256)
block: 256
arguments:
  - {name: fluxDown, type: float, count: levels, output: true}
  - {name: fluxUp, type: float, count: levels, output: true}
  - {name: albedo, type: float, count: levels, output: true}
  - {name: reflectance, type: float, count: ncol * nlay * nband, random: [0, 0.03]}
  - {name: transmittance, type: float, count: ncol * nlay * nband, random: [0.94, 0.97]}
  - {name: surfaceAlbedo, type: float, count: ncol, random: [0.05, 0.8]}
  - {name: incoming, type: float, count: nband, random: [20, 200]}
  - {name: ncol, type: int, value: ncol}
  - {name: nlay, type: int, value: nlay}
  - {name: nband, type: int, value: nband}
