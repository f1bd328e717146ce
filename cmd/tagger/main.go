// Command tagger trains sequence labellers, and segments and tags text with them.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ignoreBrokenPipeSignal()
	con := &console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(run(untilInterrupted(), con, os.Args[1:]))
}

// untilInterrupted returns a context that the first Ctrl-C cancels, which lets a
// command save its work. A second one ends the program at once.
func untilInterrupted() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		<-signals
		os.Exit(exitInterrupted)
	}()
	return ctx
}
