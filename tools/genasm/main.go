// Command genasm writes the assembly of one topic of internal/vec, for each
// architecture. Run it through `go generate ./internal/vec`. Each kernel's contract
// is on its exported wrapper there. The topic segmenter is for tagger/internal/segmenter.
// It and the topic text are for amd64 alone.
package main

import (
	"flag"
	"log"

	"github.com/seqtag/seqtag/tools/genasm/amd64"
	"github.com/seqtag/seqtag/tools/genasm/arm64"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("genasm: ")
	flag.Parse()
	topic := flag.Arg(0)
	stem := "../internal/vec/" + topic
	if topic == "segmenter" {
		stem = "../tagger/internal/segmenter/steps"
	}
	if err := amd64.Write(topic, stem+"_amd64"); err != nil {
		log.Fatal(err)
	}
	if topic == "segmenter" || topic == "text" {
		return
	}
	if err := arm64.Write(topic, stem+"_arm64"); err != nil {
		log.Fatal(err)
	}
}
