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
	"strconv"
	"strings"
	"time"
)

// A row is one piece of work, which may give several lines of the table.
type row struct {
	name, about string
	runs        int
	run         func(*bench)
}

var rows = []row{
	{"lbfgs-conll", "L-BFGS on CoNLL-2000 chunks", 3, func(b *bench) { b.lbfgs(b.chunking(), 8, 13) }},
	{"lbfgs-ewt", "L-BFGS on EWT XPOS", 3, func(b *bench) { b.lbfgs(b.xpos(), 3, 5) }},
	{"lbfgs-gsd", "L-BFGS on GSDSimp characters", 3, func(b *bench) { b.lbfgs(b.gsdCharacters(), 3, 5) }},
	{"online", "online training to accuracy 95.9 on CoNLL-2000", 5, (*bench).online},
	{"online-threads", "online training on two threads against one", 5, (*bench).onlineThreads},
	{"l1", "objective and non-zero weights under L1", 1, (*bench).l1},
	{"tag-columns", "tagging CoNLL-2000 columns, against CRFsuite", 5, (*bench).tagColumns},
	{"segment", "segmenting, against the faster of jieba-rs and Vaporetto", 5, (*bench).segment},
	{"segment-tag", "segmenting and tagging, against jieba-rs", 5, (*bench).segmentAndTag},
	{"own-segmenter", "a segmenter trained on People's Daily, against the built-in one", 5, (*bench).ownSegmenter},
	{"dictionary", "segmenting with 100,000 entries, against none", 5, (*bench).dictionary},
	{"english", "English tags, against the baseline", 3, (*bench).englishTags},
	{"entities", "entities in both languages, against the baseline", 3, (*bench).entities},
	{"start", "start to the first tagged line, against the baseline", 21, (*bench).start},
	{"train", "default training on GSDSimp and EWT, against the baseline", 1, (*bench).train},
	{"treebank", "training and tagging every column of Turkish, against its UPOS alone", 3, (*bench).treebank},
	{"size", "the built-in models' sizes, against the baseline", 1, (*bench).size},
	{"prose", "English tags and their accuracy, against prose", 3, (*bench).prose},
	{"queries", "short queries against paragraphs, for each byte", 3, (*bench).queries},
	{"threads", "two threads against one", 3, (*bench).twoThreads},
	{"goroutines", "the memory for each further goroutine", 1, (*bench).goroutines},
	{"tenfold", "tagging: time per token and memory at ten times the input", 3, (*bench).tenfold},
	{"baum-welch", "a Baum-Welch iteration, against hmmlearn", 3, (*bench).baumWelch},
	{"marginals", "every marginal of two Bayesian networks, against pyAgrum", 3, (*bench).marginals},
}

// longRows run only when named.
var longRows = []row{
	{"peoples-daily", "training on People's Daily: time against the baseline, memory, size and F1", 1, (*bench).peoplesDaily},
	{"peoples-daily-crfsuite", "its time, against CRFsuite", 1, (*bench).peoplesDailyCRFsuite},
	{"train-tenfold", "training a segmenter on ten times as much text", 1, (*bench).trainTenfold},
	{"encoder", "an imported checkpoint, which is downloaded, against ONNX Runtime", 3, (*bench).encoder},
	{"server", "the server under load and reloads, against a handler that echoes", 1, (*bench).server},
	{"python", "lists of words in Python, against jieba and rjieba", 3, (*bench).pythonWords},
}

// A bench holds the settings and the programs of one invocation.
type bench struct {
	data, work, python string
	segmenter          string // a model that stands for the one that own-segmenter would train
	runs               int    // of the current row
	cutoff             float64
	iterations         int
	load               time.Duration
	preparing          bool // rows fill the cache, and neither race nor print

	peers    pythonPeers
	programs map[string]string
}

func main() {
	log.SetFlags(log.Ltime)
	b := &bench{programs: map[string]string{}}
	flag.StringVar(&b.data, "data", os.Getenv("SEQTAG_DATA"), "the `folder` that holds corpora/ and reference/, if not $SEQTAG_DATA")
	flag.StringVar(&b.python, "python", "python3", "a Python `program` that has python-crfsuite, hmmlearn and pyAgrum")
	flag.StringVar(&b.work, "work", filepath.Join(os.TempDir(), "bench-work"), "a scratch `folder`, which keeps what is prepared")
	flag.StringVar(&b.segmenter, "segmenter", "", "in own-segmenter, a `model` already trained on People's Daily")
	flag.Float64Var(&b.cutoff, "cutoff", 2, "in peoples-daily-crfsuite, stop CRFsuite at this `multiple` of our time; 0 is never")
	flag.IntVar(&b.iterations, "iterations", 0, "in the long rows, stop our training after `N` iterations")
	flag.DurationVar(&b.load, "load", time.Minute, "in server, how long each side is under load")
	flag.BoolVar(&b.preparing, "prepare", false, "build, calibrate and write all that the rows need, and time nothing")
	runs := flag.Uint("runs", 0, "runs of each side; 0 means each row's own number")
	only := flag.String("only", "", "run only these `rows`, with commas between them; ROW:N runs one N times")
	flag.Usage = usage
	flag.Parse()
	chosen, err := choose(*only, int(*runs))
	if err != nil || b.data == "" || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, cmp.Or(err, errors.New("give -data and no other arguments; see -help")))
		os.Exit(2)
	}

	b.work = must(filepath.Abs(b.work))
	check(os.MkdirAll(b.work, 0o755))
	b.peers = describePeers(b.python)
	if b.preparing {
		b.buildAll()
	} else {
		b.printHeading()
	}
	for _, r := range chosen {
		start := time.Now()
		b.runs = r.runs
		r.run(b)
		log.Printf("%s took %s", r.name, time.Since(start).Round(time.Second))
	}
}

// choose returns the named rows, or else all but the long ones, with the runs that were asked for.
func choose(only string, runs int) (chosen []row, err error) {
	all := slices.Concat(rows, longRows)
	for i := range all {
		all[i].runs = cmp.Or(runs, all[i].runs)
	}
	if only == "" {
		return all[:len(rows)], nil
	}
	for choice := range strings.SplitSeq(only, ",") {
		name, count, counted := strings.Cut(choice, ":")
		i := slices.IndexFunc(all, func(r row) bool { return r.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no row is called %q; -help lists them", name)
		}
		r := all[i]
		if counted {
			r.runs, err = strconv.Atoi(count)
			if err != nil || r.runs < 1 {
				return nil, fmt.Errorf("%q needs a number of runs after its colon", choice)
			}
		}
		chosen = append(chosen, r)
	}
	return chosen, nil
}

func usage() {
	fmt.Fprintln(os.Stderr, "Usage: go run -C bench . -data FOLDER -python PROGRAM [flags]")
	flag.PrintDefaults()
	fmt.Fprintln(os.Stderr, "\nRows, with their numbers of runs:")
	for _, r := range slices.Concat(rows, longRows) {
		fmt.Fprintf(os.Stderr, "  %-22s %2d  %s\n", r.name, r.runs, r.about)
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
