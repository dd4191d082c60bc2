version: 1
source: green_ampt_infiltration.cu
family: hydrology
sizes:
  small: {width: 512, height: 12}
  medium: {width: 1024, height: 800}
  odd: {width: 2333, height: 1501}
  large: {width: 4096, height: 4096}
tiny_sizes:
  tiny: {width: 512, height: 6}
  tiny_odd: {width: 531, height: 3}
grid: [ceil(width / 512), ceil(height / 2)]
block: [512, 2]
arguments:
  - {name: infiltrated, type: float, count: width * height, random: [2, 40], output: true}
  - {name: ponded, type: float, count: width * height, random: [0, 3], output: true}
  - {name: soilClass, type: uint8, count: width * height, random: [0, 11]}
  - {name: conductivity, type: float, count: 11, random: [0.5, 15]}
  - {name: suctionDeficit, type: float, count: 11, random: [15, 90]}
  - {name: rain, type: float, value: 20}
  - {name: dt, type: float, value: 0.25}
  - {name: width, type: size_t, value: width}
  - {name: height, type: size_t, value: height}
