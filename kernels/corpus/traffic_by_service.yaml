version: 1
source: traffic_by_service.cu
family: event_counting
sizes:
  small: {n: 4096, blocks: 4}
  medium: {n: 131072, blocks: 256}
  odd: {n: 500009, blocks: 611}
  large: {n: 1310720, blocks: 2048}
tiny_sizes:
  tiny: {n: 2048, blocks: 4}
  tiny_odd: {n: 1301, blocks: 3}
grid: blocks
block: 256
arguments:
  - {name: bytes, type: uint64, count: 1024, output: true}
  - {name: packets, type: uint32, count: 1024, output: true}
  - {name: oversized, type: uint64, count: 1, output: true}
  - {name: port, type: uint16, count: n, random: [0, 1024]}
  - {name: length, type: uint16, count: n, random: [40, 1560]}
  - {name: serviceOfPort, type: int, count: 1024, pattern: floor(1024 / (i + 1)) - 1}
  - {name: mtu, type: int, value: 1500}
  - {name: count, type: size_t, value: n}
