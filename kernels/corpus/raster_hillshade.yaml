version: 1
source: raster_hillshade.cu
family: raster_algebra
variables:
  stride: ceil(width / 64) * 64
sizes:
  small: {width: 48, height: 32}
  medium: {width: 1200, height: 1200}
  odd: {width: 3601, height: 1801}
  large: {width: 6000, height: 6000}
tiny_sizes:
  tiny: {width: 48, height: 32}
  tiny_odd: {width: 37, height: 21}
grid: [ceil(width / 16), ceil(height / 16)]
block: [16, 16]
arguments:
  - name: job
    fields:
      - {name: elevation, type: int16, count: stride * height, random: [800, 860]}
      - {name: shade, type: uint8, count: width * height, output: true}
      - {name: elevationStride, type: int64, value: stride}
      - {name: shadeStride, type: int64, value: width}
      - {name: width, type: int, value: width}
      - {name: height, type: int, value: height}
      - {name: cellWidth, type: float, value: 24}
      - {name: cellHeight, type: float, value: 30}
      - {name: exaggeration, type: float, value: 1.5}
      - {name: sunEast, type: float, value: -0.5}
      - {name: sunNorth, type: float, value: 0.5}
      - {name: sunUp, type: float, value: 0.7071}
      - {name: ambient, type: float, value: 0.15}
