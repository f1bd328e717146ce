package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
)

// A sample is the outcome of one process.
type sample struct {
	Seconds, PeakKB float64
	CutOff          bool
	LogLikelihood   float64
	Marginals       map[string][]float64
	Log             string
}

// launch runs a process on so many threads; 0 leaves it all cores. A program that
// measures itself prints JSON, whose fields replace those of the whole process.
func (b *bench) launch(threads int, program string, args ...string) (s sample) {
	report := b.scratch("cost.json")
	cmd := exec.Command(b.launcher(), append([]string{report, program}, args...)...)
	if threads > 0 {
		// GOMAXPROCS keeps the garbage collector from borrowing another core.
		for _, name := range []string{"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"} {
			cmd.Env = append(cmd.Environ(), fmt.Sprint(name, "=", threads))
		}
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	check(json.Unmarshal(must(os.ReadFile(report)), &s))
	if stdout.Len() > 0 {
		check(json.Unmarshal(stdout.Bytes(), &s))
	}
	s.Log = stderr.String()
	return s
}

// A side is one contestant in a row.
type side struct {
	name    string
	threads int
	run     func() sample
	// judge describes the quality of the last run. It is not timed.
	judge func(sample) string

	sample  // the last one, with the medians of time and memory
	runs    int
	quality string
}

// race runs the sides in turn, so that a slow spell of the machine falls on all.
func (b *bench) race(sides ...*side) {
	if b.preparing {
		return
	}
	seconds, peaks := make([][]float64, len(sides)), make([][]float64, len(sides))
	for run := 1; run <= b.runs; run++ {
		for i, s := range sides {
			s.sample = s.run()
			s.runs = run
			log.Printf("run %d of %d: %s, threads %d: %s, %s",
				run, b.runs, s.name, s.threads, duration(s.Seconds), megabytes(s.PeakKB))
			seconds[i] = append(seconds[i], s.Seconds)
			peaks[i] = append(peaks[i], s.PeakKB)
			s.Seconds = median(seconds[i])
			s.PeakKB = median(peaks[i])
			if run == b.runs {
				s.quality = s.judge(s.sample) // now, before another side overwrites its files
			}
		}
	}
}

func fastest(sides []*side) *side {
	return slices.MinFunc(sides, func(a, b *side) int { return cmp.Compare(a.Seconds, b.Seconds) })
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
