version: 1
source: mp2_pair_energies.cu
family: quantum_chemistry
sizes:
  small: {nocc: 32, nvir: 16}
  medium: {nocc: 64, nvir: 28}
  odd: {nocc: 75, nvir: 37}
  large: {nocc: 128, nvir: 44}
tiny_sizes:
  tiny: {nocc: 32, nvir: 3}
  tiny_odd: {nocc: 21, nvir: 3}
grid: [ceil(nocc / 16), ceil(nocc / 16)]
block: [16, 16]
arguments:
  - {name: oppositeSpin, type: double, count: nocc^2, output: true}
  - {name: sameSpin, type: double, count: nocc^2, output: true}
  - {name: eri, type: double, count: nocc^2 * nvir^2, random: [-0.02, 0.02]}
  - {name: energy, type: double, count: nocc + nvir,
     pattern: "i < nocc ? 1.5 * i / nocc - 1.8 : 0.1 + 3 * (i - nocc) / nvir"}
  - {name: nocc, type: int, value: nocc}
  - {name: nvir, type: int, value: nvir}
