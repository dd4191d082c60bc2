version: 1
source: array_pad_reflect.cu
family: array_indexing
variables:
  tall: height + 2 * pad
  wide: width + 2 * pad
  n: planes * tall * wide
  step: 1
sizes:
  small: {planes: 2, height: 28, width: 28, pad: 2}
  medium: {planes: 64, height: 128, width: 128, pad: 4}
  sliced: {planes: 96, height: 224, width: 224, pad: 3, step: 2}
  odd: {planes: 51, height: 375, width: 501, pad: 1}
  large: {planes: 512, height: 256, width: 256, pad: 4}
tiny_sizes:
  tiny: {planes: 4, height: 12, width: 12, pad: 2}
  tiny_odd: {planes: 3, height: 9, width: 13, pad: 3, step: 2}
grid: ceil(n / 256)
block: 256
arguments:
  - name: padded
    fields:
      - {name: data, type: half, count: n, output: true}
      - {name: sizes, type: int64, value: [planes, tall, wide]}
      - {name: strides, type: int64, value: [tall * wide, wide, 1]}
  - name: source
    fields:
      - {name: data, type: half, count: planes * height * width * step, random: [-2, 2]}
      - {name: sizes, type: int64, value: [planes, height, width]}
      - {name: strides, type: int64, value: [height * width * step, width * step, step]}
  - {name: top, type: int, value: pad}
  - {name: left, type: int, value: pad}
