// Package features describes a variant by named numbers, without building or assembling it.
//
// A feature is a static function of the kernel, the launch, the config and the GPU's figures. Its name never
// changes its meaning, so a model keeps working as features are added.
package features

import "slices"

// Feature is one element of a vector.
type Feature struct {
	Name    string // stable
	Meaning string // one line

	unit   unit
	phrase string // the value goes in place of {}; a flag has a phrase for yes, a bar, and one for no
	value  func(*estimate) float64
}

// unit says how a feature's value is put into words.
type unit uint8

const (
	number unit = iota
	share       // from 0 to 1, spoken as a percentage
	size        // bytes
	flag        // 0 or 1
)

// Unit names the feature's unit. That of a plain number is in its Meaning.
func (f Feature) Unit() string {
	return [...]string{number: "number", share: "share of 1", size: "bytes", flag: "0 or 1"}[f.unit]
}

// All lists the features in the order of a vector.
func All() []Feature { return slices.Clone(table) }

// Names lists the features' names in the order of a vector.
func Names() []string { return namesOf(table) }

func namesOf(features []Feature) []string {
	names := make([]string, len(features))
	for i := range features {
		names[i] = features[i].Name
	}
	return names
}

// OfMachine lists the features of machine code, in the order of a machine vector.
func OfMachine() []Feature {
	all := make([]Feature, len(machineTable))
	for i := range machineTable {
		all[i] = machineTable[i].Feature
	}
	return all
}

// MachineNames lists their names.
func MachineNames() []string { return namesOf(OfMachine()) }

// Lookup finds a feature of either kind by name.
func Lookup(name string) (Feature, bool) {
	all := append(All(), OfMachine()...)
	i := slices.IndexFunc(all, func(f Feature) bool { return f.Name == name })
	if i < 0 {
		return Feature{}, false
	}
	return all[i], true
}

// EstimatedMicroseconds reads from a vector the static estimate of the time that the author's launch takes.
func EstimatedMicroseconds(vector []float64) float64 { return vector[0] }
