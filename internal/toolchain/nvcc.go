package toolchain

import (
	"context"
	"fmt"
	"strings"
)

// instanceVariable makes nvcc instantiate a template, and shows its entry name in the PTX.
const instanceVariable = "coarsen_instance"

var instanceDefinition = lazyRegexp(`(?m)^.*\b` + instanceVariable + `\s*=\s*(?:generic\()?([\w$]+).*\n`)

// folderHash is the part of a static symbol's name that nvcc derives from the scratch folder.
var folderHash = lazyRegexp(`_[0-9a-f]{8}(_10_program_cu_)`)

// CompileNvcc compiles the device code of any CUDA C++ file, a whole program
// too. Source that does not compile gives a *CompileError.
func CompileNvcc(ctx context.Context, p Program) (Compiled, error) {
	flags, err := p.preprocessorFlags()
	if err != nil {
		return Compiled{}, err
	}
	// nvcc runs its steps through a shell, so the user's paths and defines reach
	// the preprocessor in a response file and never on a command line.
	for i, flag := range flags {
		flags[i] = quote(flag)
	}
	text := p.located()
	if p.Instance != "" {
		text += fmt.Sprintf("#line 1 \"kernel name\"\n__device__ void* %s = (void*)%s;\n", instanceVariable, p.Instance)
	}
	output, _, err := job{
		tool: Nvcc, subject: p.Path, files: map[string]string{"program.cu": text, "flags": strings.Join(flags, "\n")},
		args: append(p.cudaFlags(), "-Xcompiler", "@flags", "-ptx", "-o", "program.ptx", "program.cu"), output: "program.ptx",
	}.run(ctx)
	if err != nil {
		return Compiled{}, blameInput(err)
	}
	compiled := Compiled{PTX: string(output)}
	if p.Relocatable {
		// Resuming needs the same text each time, and tuning the same names of variables at each setting.
		compiled.PTX = folderHash().ReplaceAllString(compiled.PTX, "_00000000$1")
	}
	if p.Instance != "" {
		m := instanceDefinition().FindStringSubmatch(compiled.PTX)
		if m == nil {
			return Compiled{}, blameInput(&CompileError{Nvcc, p.Path, p.Instance + " is not a kernel"})
		}
		compiled = Compiled{strings.Replace(compiled.PTX, m[0], "", 1), m[1]}
	}
	return compiled, nil
}
