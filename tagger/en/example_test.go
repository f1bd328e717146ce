package en_test

import (
	"fmt"
	"log"

	"github.com/seqtag/seqtag/tagger/en"
)

func ExampleLoad() {
	t, err := en.Load()
	if err != nil {
		log.Fatal(err)
	}
	tokens, err := t.Tag("They don't knock.")
	if err != nil {
		log.Fatal(err)
	}
	for _, token := range tokens {
		fmt.Println(token.Text, token.Label)
	}
	// Output:
	// They PRON
	// do AUX
	// n't PART
	// knock VERB
	// . PUNCT
}
