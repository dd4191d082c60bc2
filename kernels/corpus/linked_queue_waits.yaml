version: 1
source: linked_queue_waits.cu
family: queueing
sizes:
  small: {queues: 512, jobs: 1000000, served: 4000}
  medium: {queues: 8192, jobs: 1000000, served: 1000}
  odd: {queues: 45007, jobs: 12000000, served: 300}
  large: {queues: 400000, jobs: 2000000, served: 64}
tiny_sizes:
  tiny: {queues: 768, jobs: 5000, served: 10}
  tiny_odd: {queues: 533, jobs: 3001, served: 9}
grid: ceil(queues / 256)
block: 256
arguments:
  - {name: meanWait, type: float, count: queues, output: true}
  - {name: longestWait, type: float, count: queues, output: true}
  - {name: front, type: int, count: queues, random: [0, jobs]}
  - {name: next, type: int, count: jobs, permutation: true}
  - {name: times, type: float2, count: jobs, random: [0.1, 2]}
  - {name: serverSpeed, type: float, count: queues, random: [1.02, 1.6]}
  - {name: served, type: int, value: served}
  - {name: queues, type: int, value: queues}
