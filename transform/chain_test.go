package transform

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/native/sass"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
)

func TestAChainBecomesALoop(t *testing.T) {
	t.Parallel()
	testenv.NVRTC(t)
	sizes, err := kernels.LoadWorkloads("testdata/launches/chain.yaml")
	if err != nil {
		t.Fatal(err)
	}
	// The loop ends at the first launch of two blocks, which has 17 steps left. One that starts with two never loops.
	for size, looped := range map[string]uint64{"tiny": 14, "tiny_wide": 0} {
		s := subjectAt(t, sizes, size)
		reference := s.reference(t)
		if got := s.launchesOf(t, reference, config(t, "loop")); got != reference.Launches()-looped {
			t.Errorf("%s makes %d of %d launches, want %d fewer", size, got, reference.Launches(), looped)
		}
	}
}

func TestThreadsOfATripMayEndApart(t *testing.T) {
	t.Parallel()
	testenv.NVRTC(t)
	for _, name := range []string{"chain_apart", "chain_found"} {
		sizes, err := kernels.LoadWorkloads("testdata/launches/" + name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		s := subjectAt(t, sizes, "tiny")
		if got := s.launchesOf(t, s.reference(t), config(t, "loop")); got != 0 {
			t.Errorf("%s makes %d launches as a loop", name, got)
		}
	}
}

func TestWhatKeepsAChainFromLooping(t *testing.T) {
	t.Parallel()
	testenv.NVRTC(t)
	const next, once = "k<<<1, 64, 0, cudaStreamTailLaunch>>>(p, n - 1, t, s);", "if (threadIdx.x == 0 && n) "
	for body, want := range map[string]string{
		once + next: "",
		"if (blockIdx.x * blockDim.x + threadIdx.x == 0 && n)" + next:                  "",
		"if (threadIdx.x < 32) p[0] = __shfl_sync(~0u, p[1], 3);" + once + next:        "",
		"if (threadIdx.x < 2 && n) " + next:                                            "several tail launches",
		once + "{" + next + next + "}":                                                 "several tail launches",
		once + "for (int i = 0; i < p[0]; i++)" + next:                                 "several tail launches",
		once + "{ other<<<1, 1, 0, cudaStreamFireAndForget>>>(p);" + next + "}":        "not a tail launch",
		once + "k<<<1, 64>>>(p, n - 1, t, s);":                                         "not a tail launch",
		once + "k<<<2, 64, 0, cudaStreamTailLaunch>>>(p, n - 1, t, s);":                "own shape",
		once + "k<<<1, 32, 0, cudaStreamTailLaunch>>>(p, n - 1, t, s);":                "own shape",
		"p[threadIdx.x] = tex1Dfetch<int>(t, 0);" + once + next:                        "only a new grid refreshes",
		"if (threadIdx.x > n) return; p[0]++; __syncthreads(); p[1]++;" + once + next:  "",
		"if (p[9]) return; p[0] = __syncthreads_count(p[threadIdx.x]);" + once + next:  "come to this reduction",
		"if (n > 9) return; p[0] = __syncthreads_count(p[threadIdx.x]);" + once + next: "",
		`asm volatile("cp.async.wait_all;");` + once + next:                            "might land in the next trip",
		"far(&s);" + once + next:                                                       "the address of an argument",
		"if (threadIdx.x > 5) return; p[0] = __shfl_sync(~0u, p[1], 3);" + once + next: "some threads may end",
		"cudaGetDevice(p);" + once + next:                                              "state in the device runtime",
		"__shared__ int a[12280]; a[p[0]] = 1; p[1] = a[p[2]];" + once + next:          "bytes of shared memory",
	} {
		text := "__global__ void other(int *p) { p[0]++; }\n__device__ __noinline__ void far(const int *s) { if (*s) __trap(); }\n" +
			"__global__ void k(int *p, int n, cudaTextureObject_t t, const __grid_constant__ int s) {" + body + "}"
		k, err := kernels.Compile(t.Context(), "k.cu", text, "k", kernels.CompileOptions{Compiler: kernels.NVRTC})
		if err != nil {
			t.Fatal(err)
		}
		_, err = subjectOf(t, k, kernels.Launch{Grid: ones, Block: kernels.Dim3{64, 1, 1}}).plan.Apply(config(t, "loop"))
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s\ngives %v, want %q", body, err, want)
		}
	}
}

func TestWhatKeepsAKernelFromStartingEarly(t *testing.T) {
	for _, c := range []struct {
		target, body string
		cooperative  bool
		want         string
	}{
		{"sm_90", "griddepcontrol.launch_dependents;", false, ""},
		{"sm_80", "", false, "sm_90 or later"},
		{"sm_90", "griddepcontrol.wait;", false, "a wait of its own"},
		{"sm_90", "", true, "resident at once"},
	} {
		k, err := kernels.Parse("k.ptx", []byte(".version 8.3\n.target "+c.target+"\n.address_size 64\n.visible .entry k() {\n"+c.body+"\nret;\n}\n"), "")
		if err != nil {
			t.Fatal(err)
		}
		plan := subjectOf(t, k, kernels.Launch{Grid: ones, Block: kernels.Dim3{64, 1, 1}, Cooperative: c.cooperative}).plan
		for _, id := range []string{"early", "t2-early"} {
			v, err := plan.Apply(config(t, id))
			if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) || err == nil && !strings.Contains(v.Definition(), "griddepcontrol.wait;") {
				t.Errorf("%s of %+v gives %v", id, c, err)
			}
		}
	}
}

// Without the way out that follows a wait, ptxas fetches the texture above it.
func TestNothingIsReadAboveTheAuthorsWait(t *testing.T) {
	t.Parallel()
	testenv.NVRTC(t)
	testenv.Ptxas(t)
	k, err := kernels.Compile(t.Context(), "k.cu", `__constant__ float c[64];
extern "C" __global__ void k(float *out, const float *__restrict__ in, cudaTextureObject_t t) {
	asm volatile("griddepcontrol.wait;" ::: "memory");
	int i = blockIdx.x * blockDim.x + threadIdx.x;
	out[i] = in[i] * c[3] + in[0] + tex1Dfetch<float>(t, i);
}`, "k", kernels.CompileOptions{})
	if err != nil {
		t.Fatal(err)
	}
	plan := subjectOf(t, k, kernels.Launch{Grid: ones, Block: kernels.Dim3{256, 1, 1}}).plan
	for _, id := range []string{"w128", "t1"} {
		v, err := plan.Apply(config(t, id))
		if err != nil {
			t.Fatal(err)
		}
		if cubin, err := toolchain.Assemble(t.Context(), v.PTX, v.Entry, 90); err != nil || !sass.WaitsFirst(cubin.Image, v.Entry) {
			t.Errorf("%s does not wait first: %v", id, err)
		}
	}
	v, err := plan.Apply(config(t, "w128-f4"))
	if err != nil {
		t.Fatal(err)
	}
	if before, _, _ := strings.Cut(v.Definition(), "griddepcontrol.wait"); strings.Contains(before, "ld.global") || strings.Contains(before, "ld.const") {
		t.Errorf("the engine has moved a load above the wait:\n%s", before)
	}
}
