version: 1
source: mandelbrot.cu
kernel: mandelbrot
origin: tuning
# The skewed view has the whole set, where the few tiles on its edge take most of the iterations. The even view lies
# outside it, where all points escape soon. The tiny one touches the set, so that some tiles have no work.
sizes:
  skewed: {width: 4500, height: 3750, side: 32, max_dwell: 512, left: -2.1, bottom: -1.25, span: 3}
  even: {width: 4500, height: 3750, side: 32, max_dwell: 512, left: 0.48, bottom: -0.2, span: 0.48}
tiny_sizes:
  tiny_skewed: {width: 230, height: 185, side: 18, max_dwell: 16, left: -2.1, bottom: -1.25, span: 3}
  tiny_even: {width: 150, height: 105, side: 10, max_dwell: 6, left: 0.4, bottom: -0.2, span: 0.6}
grid: ceil(ceil(width / side) * ceil(height / side) / 64)
block: 64
arguments:
  - {name: image, type: int, count: width * height, output: true}
  - name: view
    fields:
      - {type: float, value: [left, bottom, span / width]}
      - {type: int, value: [width, height, max_dwell]}
  - {name: side, type: int, value: side}
