// The worker that fits an HMM to the problem in a JSON file, and prints the time of an iteration.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"time"

	"github.com/seqtag/seqtag/models/hmm"
)

func main() {
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(path string) error {
	var problem struct {
		Init       hmm.Parameters
		Sequences  []hmm.Sequence
		Iterations int
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &problem); err != nil {
		return err
	}
	model, err := hmm.New(problem.Init)
	if err != nil {
		return err
	}

	start := time.Now()
	_, report, err := hmm.Fit(context.Background(), problem.Sequences, hmm.Options{
		Init: model, Iterations: problem.Iterations, Tolerance: -1, Smoothing: new(0.0), Threads: 1,
	})
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]float64{
		"seconds": time.Since(start).Seconds() / float64(problem.Iterations), "logLikelihood": report.LogLikelihood,
	})
}
