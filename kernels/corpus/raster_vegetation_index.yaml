version: 1
source: raster_vegetation_index.cu
family: raster_algebra
variables:
  stride: ceil(width / 128) * 128
sizes:
  small: {width: 64, height: 32}
  medium: {width: 1280, height: 1024}
  odd: {width: 3661, height: 3659}
  large: {width: 7680, height: 7200}
tiny_sizes:
  tiny: {width: 64, height: 24}
  tiny_odd: {width: 71, height: 13}
grid: [ceil(width / 32), ceil(height / 8)]
block: [32, 8]
arguments:
  - name: index
    fields:
      - {name: pixels, type: half, count: stride * height, output: true}
      - {name: pitch, type: size_t, value: 2 * stride}
      - {name: width, type: size_t, value: width}
      - {name: height, type: size_t, value: height}
  - name: red
    fields:
      - {name: pixels, type: uint16, count: stride * height, random: [0, 3000]}
      - {name: pitch, type: size_t, value: 2 * stride}
      - {name: width, type: size_t, value: width}
      - {name: height, type: size_t, value: height}
  - name: nearInfrared
    fields:
      - {name: pixels, type: uint16, count: stride * height, random: [0, 6000]}
      - {name: pitch, type: size_t, value: 2 * stride}
      - {name: width, type: size_t, value: width}
      - {name: height, type: size_t, value: height}
  - {name: darkest, type: int, value: 600}
  - {name: noData, type: float, value: -2}
