//go:build gpu

package cuadapter

import "testing"

func TestGPUEachLaunchGetsItsChoice(t *testing.T)  { TestEachLaunchGetsItsChoice(t) }
func TestGPUConcurrentLaunches(t *testing.T)       { TestConcurrentLaunches(t) }
func TestGPUStructByValueOnAStream(t *testing.T)   { TestStructByValueOnAStream(t) }
func TestGPUVariablesStayInOneModule(t *testing.T) { TestVariablesStayInOneModule(t) }
func TestGPUSharedMemoryOver48KiB(t *testing.T)    { TestSharedMemoryOver48KiB(t) }
func TestGPUCooperativeLaunch(t *testing.T)        { TestCooperativeLaunch(t) }
func TestGPUBadLaunchesAreErrors(t *testing.T)     { TestBadLaunchesAreErrors(t) }
