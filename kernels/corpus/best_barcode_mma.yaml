version: 1
source: best_barcode_mma.cu
family: tensor_tiles
sizes:
  small: {tiles: 32, codes: 96}
  medium: {tiles: 8192, codes: 384}
  odd: {tiles: 30011, codes: 200}
  large: {tiles: 131072, codes: 1024}
tiny_sizes:
  tiny: {tiles: 16, codes: 24}
  tiny_odd: {tiles: 13, codes: 16}
grid: ceil(tiles / 4)
block: 128
arguments:
  - {name: assigned, type: int, count: 16 * tiles, output: true}
  - {name: reads, type: int8, count: 512 * tiles, random: [-127, 128]}
  - {name: barcodes, type: int8, count: 32 * codes, random: [-127, 128]}
  - {name: numBarcodes, type: int, value: codes}
  - {name: tiles, type: int, value: tiles}
