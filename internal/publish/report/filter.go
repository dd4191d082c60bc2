package report

import "slices"

// The page runs no script, so its filter is rules of style that hide the kernels which lack a class.

// numberFamilies returns the kernels' families in order, and tells each kernel the place of its own.
func numberFamilies(lists ...[]kernelView) (families []string) {
	for _, k := range slices.Concat(lists...) {
		families = append(families, k.Family)
	}
	families = slices.Compact(slices.Sorted(slices.Values(families)))
	for _, list := range lists {
		for i := range list {
			list[i].FamilyNumber, _ = slices.BinarySearch(families, list[i].Family)
		}
	}
	return families
}

// notable is the least gain, as a logarithm, that the filter counts: about 5%.
const notable = 0.05

// Outcomes returns the classes for what happened to any of the kernel's maps.
func (k kernelView) Outcomes() (classes []string) {
	add := func(class string, holds func(pick) bool) {
		if slices.ContainsFunc(k.Picks, holds) {
			classes = append(classes, class)
		}
	}
	add("faster", func(p pick) bool { return p.Chosen.Gain > notable })
	add("slower", func(p pick) bool { return p.Chosen.Harms })
	add("missed", func(p pick) bool { return p.Oracle.Gain-max(p.Chosen.Gain, 0) > notable })
	return classes
}
