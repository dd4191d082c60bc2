version: 1
source: array_lerp.cu
family: array_expression
variables:
  step: 1
  weight_step: 1
sizes:
  small: {n: 1024}
  medium: {n: 2^20}
  sliced: {n: 6000000, step: 2}
  odd: {n: 13000027, weight_step: 0}
  large: {n: 2^25}
tiny_sizes:
  tiny: {n: 1024}
  tiny_odd: {n: 715, step: 2, weight_step: 0}
grid: ceil(n / 128)
block: 128
arguments:
  - name: out
    fields:
      - {name: data, type: float, count: n, output: true}
      - {name: length, type: int64, value: n}
      - {name: stride, type: int64, value: 1}
  - name: from
    fields:
      - {name: data, type: float, count: n * step, random: [-5, 5]}
      - {name: length, type: int64, value: n}
      - {name: stride, type: int64, value: step}
  - name: to
    fields:
      - {name: data, type: float, count: n, random: [-5, 5]}
      - {name: length, type: int64, value: n}
      - {name: stride, type: int64, value: 1}
  - name: weight
    fields:
      - {name: data, type: float, count: "max(1, n * weight_step)", random: [0, 1]}
      - {name: length, type: int64, value: n}
      - {name: stride, type: int64, value: weight_step}
