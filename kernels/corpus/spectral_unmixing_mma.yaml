version: 1
source: spectral_unmixing_mma.cu
family: tensor_tiles
sizes:
  small: {tiles: 64, bands: 64}
  medium: {tiles: 4096, bands: 128}
  odd: {tiles: 20011, bands: 112}
  large: {tiles: 65536, bands: 224}
tiny_sizes:
  tiny: {tiles: 32, bands: 32}
  tiny_odd: {tiles: 21, bands: 48}
grid: ceil(tiles / 8)
block: 256
arguments:
  - {name: abundance, type: float2, count: 64 * tiles, output: true}
  - {name: spectra, type: half, count: 16 * tiles * bands, random: [0, 1]}
  - {name: projector, type: half, count: 8 * bands, random: [-0.1, 0.12]}
  - {name: bandPairs, type: uint32, value: bands / 2}
  - {name: tiles, type: size_t, value: tiles}
