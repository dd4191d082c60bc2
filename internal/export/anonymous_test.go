package export

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/datasets/published"
	"github.com/coarsen/coarsen/internal/testenv"
)

func TestPathsLoseTheirFolders(t *testing.T) {
	for code, want := range map[string]string{
		`#include "/home/secret/k.h"`:             `#include "k.h"`,
		`#include </opt/secret/k.h>`:              `#include <k.h>`,
		`#line 1 "C:\\Users\\A Secret B C\\k.cu"`: `#line 1 "k.cu"`,
		`// see ~secret/notes/k.md, and ../a/b.h`: `// see k.md, and b.h`,
		`/* nvcc -I/srv/secret/include k.cu */`:   `/* nvcc -Iinclude k.cu */`,
		`// from \\secret\share\k.cu`:             `// from k.cu`,
		`// file:///home/secret/k.cu`:             `// file://k.cu`,
		// These are no paths of a machine.
		`x = (a /b/ c); // n / 2, in GB/s`: "",
		`#include <cuda/std/array>`:        "",
		`// https://example.org/a/b`:       "",
	} {
		if want == "" {
			want = code
		}
		if got := anonymousCode(code); got != want {
			t.Errorf("%s became %s, want %s", code, got, want)
		}
	}
}

// nvcc writes a file's path as text in a line table, and as bytes in an assertion and in DWARF.
func TestCompiledPathsGoAndThePTXStillAssembles(t *testing.T) {
	nvcc, ptxas := testenv.Nvcc(t), testenv.Ptxas(t)
	folder := filepath.Join(t.TempDir(), "secret")
	must(0, os.Mkdir(folder, 0o777))
	source, compiled := filepath.Join(folder, "k.cu"), filepath.Join(folder, "k.ptx")
	must(0, os.WriteFile(source, []byte("#include <assert.h>\n__global__ void k(int *p) { assert(min(*p, 3) > 0); }\n"), 0o666))
	const spelt = "115,101,99,114,101,116"
	bare := strings.NewReplacer(".b8", ",", " ", "", "\n", "", "\t", "")
	for _, option := range []string{"-G", "-lineinfo"} {
		output(t, exec.Command(nvcc, "-ptx", "-arch=sm_90", option, source, "-o", compiled))
		before := string(must(os.ReadFile(compiled)))
		after := anonymousPTX(before)
		for _, leak := range []string{"secret", spelt} {
			if !strings.Contains(bare.Replace(before), leak) || strings.Contains(bare.Replace(after), leak) {
				t.Errorf("with %s, looking for %s in\n%s", option, leak, after)
			}
		}
		must(0, os.WriteFile(compiled, []byte(after), 0o666))
		output(t, exec.Command(ptxas, "-arch=sm_90", compiled, "-o", compiled+".cubin"))
	}
}

func TestThePublishedCodeIsExportedAsItIs(t *testing.T) {
	for _, k := range must(published.Open()).Kernels {
		if k.Source.Text == "" || anonymousCode(k.Source.Text) != k.Source.Text || anonymousPTX(k.PTX) != k.PTX {
			t.Errorf("%s has no source, or would be changed", k.Name)
		}
	}
}
