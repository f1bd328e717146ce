package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/seqtag/seqtag/internal/atomicfile"
)

// grace is how long an interrupted command has to end by itself.
const grace = 200 * time.Millisecond

// Main runs the process's command line and exits. Ctrl-C or SIGTERM cancels the
// command's context. Whether or not the command notices, the process ends soon
// after, and leaves no unfinished file.
func (p Program) Main() {
	// A closed pipe must be an error, so that drafts are cleaned up. Not every system has the signal's name.
	const sigpipe = syscall.Signal(13)
	signal.Ignore(sigpipe)
	con := &Console{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		time.Sleep(grace)
		if con.finishing.Load() {
			<-signals
		}
		atomicfile.Abandon()
		time.AfterFunc(grace, func() { os.Exit(ExitInterrupted) }) // nobody may be reading standard error
		fmt.Fprintln(con.Stderr, "tagger: interrupted")
		os.Exit(ExitInterrupted)
	}()
	os.Exit(p.Run(ctx, con, os.Args[1:]))
}

// IsBrokenPipe reports whether the reader of the output has gone.
func IsBrokenPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	if runtime.GOOS == "windows" {
		return errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)
	}
	return errors.Is(err, syscall.EPIPE)
}

// FinishIfInterrupted declares that the command has work to save, and watches its
// context. From now on only a second interrupt cuts it short.
func (con *Console) FinishIfInterrupted() { con.finishing.Store(true) }

// interruptible fails once its context has ended. Ctrl-C also ends the writer of a
// pipe, and what had come by then must not pass for the whole input.
type interruptible struct {
	ctx    context.Context
	source io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if r.ctx.Err() != nil {
		return 0, r.ctx.Err()
	}
	return n, err
}
