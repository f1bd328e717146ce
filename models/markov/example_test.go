package markov_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/seqtag/seqtag/models/markov"
)

func Example() {
	days := strings.Fields("sun sun sun sun rain rain sun")
	chain, err := markov.Fit(context.Background(), [][]string{days}, 1, markov.Options{Smoothing: new(0.0)})
	if err != nil {
		log.Fatal(err)
	}
	next, err := chain.Predict([]string{"sun"})
	if err != nil {
		log.Fatal(err)
	}
	longRun, err := chain.Stationary(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v after sun %.2f, in the long run %.2f\n", chain.States(), next, longRun)
	// Output: [rain sun] after sun [0.25 0.75], in the long run [0.33 0.67]
}
