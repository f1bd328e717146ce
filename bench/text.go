package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
)

// wikipedia returns the path of a language's raw text, which does not repeat: its
// whole lines up to so many bytes.
func (b *bench) wikipedia(language string, limit int) string {
	zipped := b.corpusPath(language + "-raw/wiki.txt.gz")
	return prepared(b, language+"-wiki", limit, []string{zipped}, func(path string) {
		text := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(zipped)))))))
		text = text[:min(len(text), limit)]
		check(os.WriteFile(path, text[:bytes.LastIndexByte(text, '\n')+1], 0o644))
	})
}

// A method is what is asked of raw text, by its names in the library and in the command.
type method struct{ title, call, command string }

var (
	words    = method{"words", "AppendWords", "segment"}
	tags     = method{"tags", "AppendTags", "tag"}
	entities = method{"entities", "Entities", "entities"}
)

// A job is a method, a text to time it on, and a text to score it on.
type job struct {
	language    string
	method      method
	timed, test string
	// score describes the file that was written for the test text.
	score func(path string) string
}

func (j job) title() string { return j.language + " " + j.method.title }

func countEntities(path string) string {
	found := regexp.MustCompile(`[/"](PER|LOC|ORG)\b`).FindAll(must(os.ReadFile(path)), -1)
	return fmt.Sprint(len(found), " entities in the test set")
}

// A contestant does a job in the library, and from file to file.
type contestant struct {
	job
	name    string
	threads int
	worker  []string // a program that follows package splitter, up to its mode
	command []string // a program, up to -o; nil if the worker is also the command
}

// does takes flags that the worker and the command share.
func (v version) does(j job, flags ...string) contestant {
	command := slices.Concat([]string{v.tagger, j.method.command}, flags)
	if !slices.Contains(flags, "--model") {
		command = append(command, "--lang", j.language)
	}
	worker := slices.Concat([]string{v.worker}, flags, []string{j.language + "." + j.method.call})
	return contestant{job: j, name: v.name, threads: 1, worker: worker, command: command}
}

func peerDoes(j job, name, worker, mode string) contestant {
	return contestant{job: j, name: name, threads: 1, worker: []string{worker, mode}}
}

func (c contestant) on(threads int) contestant {
	c.threads = threads
	return c
}

func (b *bench) runWorker(c contestant, files ...string) sample {
	return b.launch(c.threads, c.worker[0], slices.Concat(c.worker[1:], files)...)
}

func (b *bench) runCommand(c contestant, text, tokens string) sample {
	check(os.RemoveAll(tokens)) // or it would pay for freeing the last side's output
	if c.command == nil {
		return b.runWorker(c, text, tokens)
	}
	args := slices.Concat(c.command[1:], []string{"--threads", strconv.Itoa(c.threads), "-o", tokens, text})
	return b.launch(c.threads, c.command[0], args...)
}

func (b *bench) librarySide(c contestant) *side {
	tokens := b.scratch("tokens")
	return &side{
		name: c.name, threads: c.threads,
		run:   func() sample { return b.runWorker(c, c.test, tokens, c.timed) },
		judge: func(s sample) string { return throughput(c.timed, s) + ", " + c.score(tokens) },
	}
}

func (b *bench) commandSide(c contestant) *side {
	tokens := b.scratch("tokens")
	return &side{
		name: c.name, threads: c.threads,
		run: func() sample { return b.runCommand(c, c.timed, tokens) },
		judge: func(s sample) string {
			b.runCommand(c, c.test, tokens)
			return throughput(c.timed, s) + ", " + c.score(tokens)
		},
	}
}

// compare prints ours against the fastest peer, in the library and from file to file.
func (b *bench) compare(work string, judge func(ours, peer *side) verdict, ours contestant, peers ...contestant) {
	line := func(way string, sideOf func(contestant) *side) {
		sides := []*side{sideOf(ours)}
		for _, peer := range peers {
			sides = append(sides, sideOf(peer))
		}
		b.race(sides...)
		peer := fastest(sides[1:])
		b.printLine(work+", "+way, sides[0], peer, judge(sides[0], peer))
	}
	line("library", b.librarySide)
	line("file to file", b.commandSide)
}

func timesAsFast(target float64) func(ours, peer *side) verdict {
	return func(ours, peer *side) verdict { return speed(ours, peer, target) }
}

func throughput(path string, s sample) string {
	return fmt.Sprintf("%.3g MB/s", fileMegabytes(path)/s.Seconds)
}

func fileMegabytes(path string) float64 { return float64(must(os.Stat(path)).Size()) / 1e6 }
