version: 1
source: raster_class_overlay.cu
family: raster_algebra
variables:
  depth: 3
  pitch: ceil(width * depth / 256) * 256
sizes:
  small: {width: 256, height: 4}
  medium: {width: 1536, height: 1024}
  with_alpha: {width: 2560, height: 2560, depth: 4}
  odd: {width: 4013, height: 2999}
  large: {width: 8192, height: 5000}
tiny_sizes:
  tiny: {width: 256, height: 4}
  tiny_odd: {width: 301, height: 3, depth: 4}
grid: [ceil(width / 128), height]
block: 128
arguments:
  - name: photo
    fields:
      - {name: bytes, type: uint8, count: pitch * height, random: [0, 256], output: true}
      - {name: rowBytes, type: int64, value: pitch}
      - {name: pixelBytes, type: int64, value: depth}
  - name: classes
    fields:
      - {name: bytes, type: uint8, count: width * height, pattern: floor(i / 23) * 7 % 12}
      - {name: rowBytes, type: int64, value: width}
      - {name: pixelBytes, type: int64, value: 1}
  - {name: legend, type: uchar3, count: 12, random: [0, 256]}
  - {name: width, type: int, value: width}
  - {name: opacity, type: int, value: 96}
