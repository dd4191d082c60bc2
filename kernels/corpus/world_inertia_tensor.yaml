version: 1
source: world_inertia_tensor.cu
family: rigid_bodies
sizes:
  small: {n: 768}
  medium: {n: 102400}
  odd: {n: 500009}
  large: {n: 1572864}
tiny_sizes:
  tiny: {n: 512}
  tiny_odd: {n: 333}
grid: ceil(n / 128)
block: 128
arguments:
  - name: links
    type: double
    count: 20 * n
    pattern: "i % 20 > 12 ? 0 : ((i * 7919 % 65521)^2 % 65521 / 65521) + (i % 20 < 9 ? -0.5 : 1)"
    output: true
  - {name: numLinks, type: size_t, value: n}
