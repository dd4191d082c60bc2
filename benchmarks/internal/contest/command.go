package contest

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/internal/fault"
)

// Main parses the flags that the command has defined, and calls run. It exits with 2 after bad input, and with 1
// after any other error.
func Main(command string, run func(context.Context) error) {
	collect.ServeWorker()
	flag.Parse()

	var err error
	if flag.NArg() > 0 {
		err = fault.Inputf("unexpected argument %q: name kernels with -kernels", flag.Arg(0))
	} else {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		err = run(ctx)
		stop()
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", command, err)
		if fault.IsInput(err) {
			os.Exit(2)
		}
		os.Exit(1)
	}
}

// WriteJSON replaces the file at path with the results. With no path it does nothing.
func WriteJSON(path string, results any) error {
	if path == "" {
		return nil
	}
	text, err := json.Marshal(results)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, append(text, '\n'), 0o666)
}
