package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/cmd/tagger/internal/server"
	"github.com/seqtag/seqtag/internal/textio"
)

type serveRun struct {
	*command.Console
	serviceFlags
	address string
	options server.Options
}

func serveCommand(con *command.Console) *cli.Command {
	const workersPerCore = 4 // so that a few long requests do not hold up the short ones
	r := &serveRun{Console: con}
	o := &r.options
	return &cli.Command{
		Name:  "serve",
		Usage: "answer over HTTP, with a page to try the model on",
		Description: command.Describe("POST {\"text\": \"...\"}, or an array of those, to /v1/segment, /v1/tag, /v1/entities or\n"+
			"/v1/keywords. SIGHUP reads the model and the dictionaries again.",
			"tagger serve",
			"tagger serve -m ner.model --dict names.txt --listen 127.0.0.1:9000"),
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "listen", Usage: "listen on `ADDRESS`; with port 0, on any that is free", Value: "127.0.0.1:8080", Destination: &r.address},
			&cli.StringSliceFlag{Name: "host", Usage: "answer requests that are addressed to `NAME`, as through a proxy; may be repeated"},
			&cli.Int64Flag{Name: "max-bytes", Usage: "refuse a request of over `N` bytes", Value: 1 << 20, Destination: &o.MaxBytes},
			&cli.DurationFlag{Name: "timeout", Usage: "allow a request `TIME` to arrive, as long for its work, and as long to be read", Value: 30 * time.Second, Destination: &o.Timeout},
			&cli.IntFlag{Name: "workers", Usage: "work on at most `N` requests at once", Value: workersPerCore * runtime.GOMAXPROCS(0),
				DefaultText: "4 for each core", Destination: &o.Workers},
		}, r.serviceFlags.flags()),
		Action: func(c *cli.Context) error {
			o.Hosts = c.StringSlice("host")
			name, _, err := net.SplitHostPort(r.address)
			switch {
			case c.NArg() > 0:
				return command.Usagef("serve reads no files of text; name a model with -m")
			case err != nil:
				return command.Usagef("--listen needs an address and a port, such as 127.0.0.1:9000")
			case o.MaxBytes < 1 || o.MaxBytes > textio.MaxLine:
				return command.Usagef("--max-bytes needs a number from 1 to %d", textio.MaxLine)
			case o.Timeout <= 0 || o.Timeout > 24*time.Hour:
				return command.Usagef("--timeout needs a time above 0 and up to a day, such as 30s")
			case o.Workers < 1:
				return command.Usagef("--workers must be at least 1")
			case slices.ContainsFunc(o.Hosts, func(host string) bool { return strings.ContainsAny(host, ":/*, ") }):
				return command.Usagef("--host takes one name without a port, such as tagger.example.com")
			}
			o.ListenName = name
			return r.serve(c.Context)
		},
	}
}

func (r *serveRun) serve(ctx context.Context) error {
	const sighup = syscall.Signal(1) // not every system has its name
	reloads := make(chan os.Signal, 1)
	signal.Notify(reloads, sighup)
	service, err := r.open(r.Console)
	if err != nil {
		return err
	}
	s := server.New(service, r.options)
	listener, err := net.Listen("tcp", r.address)
	if err != nil {
		return err
	}
	go func() {
		paceCollector()
		for range time.Tick(time.Second / 4) {
			paceCollector()
		}
	}()
	r.FinishIfInterrupted()
	fmt.Fprintf(r.Stderr, "tagger: listening on http://%s\n", listener.Addr())
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		fmt.Fprintln(r.Stderr, "tagger: other machines can reach this address, and the server asks for no password")
	}
	go func() {
		for range reloads {
			r.reload(s)
		}
	}()
	return s.Serve(ctx, listener, r.Stderr)
}

func (r *serveRun) reload(s *server.Server) {
	service, err := r.open(r.Console)
	if err != nil {
		r.Warn(fmt.Errorf("the reload failed, so the old model still answers: %w", err))
		return
	}
	s.Replace(service)
	// An idle server would keep the old model for minutes. Its pools hold it through two collections.
	runtime.GC()
	runtime.GC()
	debug.FreeOSMemory()
	fmt.Fprintln(r.Stderr, "tagger: reloaded")
}
