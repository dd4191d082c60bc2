version: 1
source: platoon_cruise_control.cu
family: control_simulation
sizes:
  small: {platoons: 3, vehicles: 128, steps: 12000}
  medium: {platoons: 40, vehicles: 128, steps: 3000}
  odd: {platoons: 311, vehicles: 101, steps: 6000}
  large: {platoons: 6000, vehicles: 128, steps: 500}
tiny_sizes:
  tiny: {platoons: 6, vehicles: 128, steps: 6}
  tiny_odd: {platoons: 5, vehicles: 77, steps: 5}
grid: platoons
block: 128
arguments:
  - {name: smallestGap, type: float, count: platoons * vehicles, output: true}
  - {name: initialGap, type: float, count: platoons * vehicles, random: [22, 40]}
  - {name: headway, type: float, count: platoons, random: [1, 1.8]}
  - {name: leaderSpeed, type: float, count: steps, pattern: 16 + abs(i % 1200 - 600) / 60}
  - {name: dt, type: float, value: 0.02}
  - {name: steps, type: int, value: steps}
  - {name: vehicles, type: int, value: vehicles}
