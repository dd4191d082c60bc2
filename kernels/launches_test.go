package kernels

import (
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/testenv"
	"github.com/coarsen/coarsen/internal/toolchain"
)

const launching = `static __device__ int count;
static __global__ void last(int* p) { *p = count; }
template <class T> __global__ void child(T* p) { atomicAdd(&count, p[threadIdx.x]); }
template <class T> __global__ void parent(T* p) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    child<<<1, 32, 0, stream>>>(p);
    child<<<1, 32, 0, cudaStreamFireAndForget>>>(p);
    last<<<1, 1, 0, cudaStreamTailLaunch>>>(p);
    if (cudaGetLastError() != cudaSuccess) *p = -1;
}
`

func TestCompileLaunches(t *testing.T) {
	testenv.NVRTC(t)
	testenv.Nvcc(t)
	for _, compiler := range []Compiler{NVRTC, Nvcc} {
		k, err := Compile(t.Context(), "nested.cu", launching, "parent<int>", CompileOptions{Compiler: compiler})
		if err != nil {
			t.Fatal(err)
		}
		if k.Name() != "parent<int>" || !toolchain.DeclaresLaunch(k.PTX()) || strings.Contains(k.PTX(), "coarsen_") {
			t.Errorf("%s gave %s:\n%s", compiler, k.Name(), k.PTX())
		}
		if _, err := Parse("nested.ptx", []byte(k.PTX()), "last"); err != nil {
			t.Errorf("%s: the static kernel: %v", compiler, err)
		}
		if _, err := (Constant{Name: "count"}).Symbol(k); err != nil {
			t.Errorf("%s: the static variable: %v", compiler, err)
		}
	}
}

func TestCompileLaunchesReportsOnlyTheMistake(t *testing.T) {
	testenv.NVRTC(t)
	_, err := Compile(t.Context(), "nested.cu", launching+"__global__ void other() { misspelt(); }", "other", CompileOptions{Compiler: NVRTC})
	if wantInputError(t, err, "misspelt"); strings.Contains(err.Error(), "cudaStream") {
		t.Errorf("the launches are blamed too: %v", err)
	}
}

func TestHostLaunchesStayPlainCode(t *testing.T) {
	testenv.Nvcc(t)
	const program = `#ifdef __CUDACC_RDC__
#define fill relocatable
#endif
__global__ void fill(int* p) { *p = 1; }
int main() { fill<<<1, 1>>>(nullptr); }
`
	if _, err := Compile(t.Context(), "program.cu", program, "fill", CompileOptions{}); err != nil {
		t.Error(err)
	}
}

func TestIndependentLaunchesKey(t *testing.T) {
	const file = "version: 1\nsource: k.cu\ngrid: 1\nblock: 1\narguments: [{name: p, type: int, count: 1, output: true}]\n"
	var hashes []string
	for _, key := range []string{"", "independent_launches: true\n"} {
		workloads, err := LoadWorkloads(write(t, t.TempDir(), "k.yaml", file+key))
		if err != nil {
			t.Fatal(err)
		}
		if got := workloads[0].Launch.IndependentLaunches; got != (key != "") {
			t.Errorf("with %q, IndependentLaunches is %v", key, got)
		}
		hashes = append(hashes, workloads[0].Hash())
	}
	if hashes[0] != hashes[1] {
		t.Error("the key changes the hash")
	}
}
