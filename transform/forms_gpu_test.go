//go:build gpu

package transform

import (
	"bytes"
	"encoding/binary"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/native/cuda"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
)

var onlyForms = flag.String("forms", "", "take only the forms whose names contain this `text`; one that faults ends the test")

// The emulator reads a form as the parser does. This shows that ptxas reads it so too.
// A context belongs to one goroutine, so this test has no subtests.
func TestFormsMatchOnGPU(t *testing.T) {
	gpu, err := cuda.Open(0)
	must(t, err)
	defer func() { must(t, gpu.Close()) }()
	forms := slices.DeleteFunc(readForms(t), func(f form) bool {
		return f.parts["refused"] != "" || f.parts["no GPU"] != "" || !strings.Contains(f.name, *onlyForms)
	})
	if len(forms) == 0 {
		t.Fatalf("no form for a GPU has %q in its name", *onlyForms)
	}
	for _, f := range forms {
		t.Log(f.name) // a kernel that hangs cannot be stopped
		s := f.subject(t)
		original := s.checked(t, Original)
		variants := s.formVariants(t)
		if f.parts["emulated"] != "no" {
			plain := *original
			plain.Entry = "plain"
			variants = append(variants, &plain)
		}
		want := s.outputOn(t, gpu, original)
		for _, v := range variants {
			if want != nil && !bytes.Equal(s.outputOn(t, gpu, v), want) {
				t.Errorf("%s: %s (%s) differs from the kernel", f.name, v.Entry, v.Config)
			}
		}
	}
}

// outputOn runs a variant of a form's kernel, and returns its output, or nil if it cannot be loaded.
func (s subject) outputOn(t *testing.T, gpu *cuda.Context, v *Variant) []byte {
	t.Helper()
	cubin, err := toolchain.Assemble(t.Context(), v.PTX, v.Entry, gpu.Device.SM)
	must(t, err)
	module, err := gpu.Load(cubin.Image)
	if err != nil {
		t.Errorf("%s: %v", v.Entry, err)
		return nil
	}
	defer func() { must(t, module.Unload()) }()
	function, err := module.Function(v.Entry)
	must(t, err)
	var addresses []uint64
	for _, buffer := range s.workload.Buffers {
		data := make([]byte, buffer.Bytes())
		must(t, buffer.Fill(data, 0))
		pointer, err := gpu.Alloc(buffer.Bytes())
		must(t, err)
		must(t, gpu.Upload(pointer, data))
		addresses = append(addresses, uint64(pointer))
	}
	arguments := s.workload.Parameters(addresses, kernels.SharedWindow{})
	for _, extra := range v.ExtraArgs(s.workload.Launch) {
		arguments = append(arguments, binary.LittleEndian.AppendUint32(nil, extra))
	}
	launch, err := v.Geometry.Launch(s.workload.Launch)
	must(t, err)
	must(t, function.Launch(cuda.Launch{Grid: launch.Grid, Block: launch.Block}, arguments))
	output := make([]byte, s.workload.Buffers[0].Bytes())
	must(t, gpu.Download(output, cuda.Pointer(addresses[0])))
	return output
}
