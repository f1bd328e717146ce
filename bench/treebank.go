package main

import (
	"fmt"
	"os"
	"strings"
)

// treebank sets all four columns of Turkish against its UPOS alone. Loading counts in the
// test set as it is, and the models' caches in the longer file.
func (b *bench) treebank() {
	train, test := b.corpusPath("other-languages/tr-train.conllu.gz"), b.scratch("tr-test.conllu")
	b.launch(1, b.tagger(), "convert", "--to", "conllu", "-o", test, b.corpusPath("other-languages/tr-test.conllu.gz"))
	model := func(label string) string { return b.scratch("tr-" + label + ".model") }
	sideOf := func(label string, args ...string) *side {
		return &side{
			name: "--label " + label, threads: 1,
			run: func() sample {
				return b.launch(1, b.tagger(), append([]string{args[0], "--threads", "1"}, args[1:]...)...)
			},
			judge: func(sample) string {
				b.launch(1, b.tagger(), "eval", "-m", model(label), "--stage", "all", "-o", b.scratch("scores"), test)
				var scores []string
				for line := range strings.Lines(string(must(os.ReadFile(b.scratch("scores"))))) {
					scores = append(scores, strings.Join(strings.Fields(line)[:2], " "))
				}
				return strings.Join(scores, ", ")
			},
		}
	}
	line := func(work string, limit float64, sideFor func(label string) *side) {
		all, upos := sideFor("all"), sideFor("upos")
		b.race(all, upos)
		b.printLine(work, all, upos, atMost("time", all.Seconds, upos.Seconds, limit))
	}
	line("Training every column of Turkish", 10, func(label string) *side {
		return sideOf(label, "train", "--label", label, "-o", model(label), train)
	})
	for _, copies := range []int{1, 20} {
		input := b.repeated(test, copies, "tr-test")
		line(fmt.Sprintf("Tagging them, test set ×%d, file to file", copies), 5, func(label string) *side {
			return sideOf(label, "tag", "-m", model(label), "--stage", label, "--format", "conllu", "-o", b.scratch("labels"), input)
		})
	}
}
