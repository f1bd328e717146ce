// Command bench runs seqtag and its peers in turn, and prints a Markdown table.
// README.md gives the method.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A row is one piece of work, which may give several lines of the table.
type row struct {
	name, about string
	runs        int
	run         func(*bench)
	onRequest   bool
}

var rows = []row{
	{name: "lbfgs-conll", about: "L-BFGS on CoNLL-2000 chunks", runs: 3, run: func(b *bench) { b.lbfgs(b.chunking()) }},
	{name: "lbfgs-ewt", about: "L-BFGS on EWT XPOS", runs: 3, run: func(b *bench) { b.lbfgs(b.xpos()) }},
	{name: "lbfgs-gsd", about: "L-BFGS on GSDSimp characters", runs: 3, run: func(b *bench) { b.lbfgs(b.gsdCharacters()) }},
	{name: "online", about: "online training to accuracy 95.9 on CoNLL-2000", runs: 5, run: (*bench).online},
	{name: "l1", about: "objective and non-zero weights under L1", runs: 1, run: (*bench).l1},
	{name: "tag-columns", about: "tagging CoNLL-2000 columns, file to file", runs: 7, run: (*bench).tagColumns},
	{name: "segment", about: "segmenting, against every mode of gse and gojieba", runs: 5, run: (*bench).segment},
	{name: "segment-tag", about: "segmenting and tagging, against gojieba", runs: 7, run: (*bench).segmentAndTag},
	{name: "start", about: "start to first Chinese result, against gse", runs: 9, run: (*bench).firstResult},
	{name: "threads", about: "tagging large files on two threads against one", runs: 3, run: (*bench).twoThreads},
	{name: "tenfold", about: "time per token and memory at ten times the input", runs: 3, run: (*bench).tenfold},
	{name: "baum-welch", about: "a Baum-Welch iteration, against hmmlearn", runs: 3, run: (*bench).baumWelch},
	{name: "peoples-daily", about: "training on People's Daily; long, so only on request", runs: 1, run: (*bench).peoplesDaily, onRequest: true},
}

// A bench holds the settings and the programs of one invocation.
type bench struct {
	data, work, python string
	runs               int // of the current row
	cutoff             float64

	peers    pythonPeers
	programs map[string]string
}

func main() {
	log.SetFlags(log.Ltime)
	b := &bench{programs: map[string]string{}}
	flag.StringVar(&b.data, "data", os.Getenv("SEQTAG_DATA"), "the `folder` that holds corpora/ and reference/, if not $SEQTAG_DATA")
	flag.StringVar(&b.python, "python", "python3", "a Python `program` that has python-crfsuite and hmmlearn")
	flag.StringVar(&b.work, "work", filepath.Join(os.TempDir(), "bench-work"), "a scratch `folder`, which keeps the calibration")
	flag.Float64Var(&b.cutoff, "cutoff", 2, "in peoples-daily, stop CRFsuite at this `multiple` of our time; 0 is never")
	runs := flag.Uint("runs", 0, "runs of each side; 0 means each row's own number")
	only := flag.String("only", "", "run only these `rows`, with commas between them")
	flag.Usage = usage
	flag.Parse()
	chosen, err := choose(*only)
	if err != nil || b.data == "" || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, cmp.Or(err, errors.New("give -data and no other arguments; see -help")))
		os.Exit(2)
	}

	check(os.MkdirAll(b.work, 0o755))
	b.peers = describePeers(b.python)
	b.printHeading()
	for _, r := range chosen {
		start := time.Now()
		b.runs = cmp.Or(int(*runs), r.runs)
		r.run(b)
		log.Printf("%s took %s", r.name, time.Since(start).Round(time.Second))
	}
}

func choose(only string) ([]row, error) {
	if only == "" {
		return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.onRequest }), nil
	}
	var chosen []row
	for name := range strings.SplitSeq(only, ",") {
		i := slices.IndexFunc(rows, func(r row) bool { return r.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no row is called %q; -help lists them", name)
		}
		chosen = append(chosen, rows[i])
	}
	return chosen, nil
}

func usage() {
	fmt.Fprintln(os.Stderr, "Usage: go run -C bench . -data FOLDER -python PROGRAM [flags]")
	flag.PrintDefaults()
	fmt.Fprintln(os.Stderr, "\nRows, with their numbers of runs:")
	for _, r := range rows {
		fmt.Fprintf(os.Stderr, "  %-14s %2d  %s\n", r.name, r.runs, r.about)
	}
}

// check ends the benchmark on any failure. The lines so far are already printed.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
