package toolchain

import "strings"

var launchDeclaration = lazyRegexp(`(?m)^\s*\.(?:extern|weak)\s+\.func\s*(?:\([^)]*\)\s*)?(?:__cudaCDP2|cuda)LaunchDevice`)

// DeclaresLaunch reports whether a module declares the function that launches a kernel from the device.
func DeclaresLaunch(ptxText string) bool {
	return strings.Contains(ptxText, "LaunchDevice") && launchDeclaration().MatchString(ptxText)
}
