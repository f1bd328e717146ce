package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/eval"
)

// proseBytes is as much text as prose 2 tags in about ten seconds.
const proseBytes = 4_000_000

func (b *bench) englishJob(m method) job {
	j := b.englishTagging("upos", math.MaxInt)
	j.method = m
	if m == entities {
		j.score = countEntities
	}
	return j
}

// englishTagging scores word/TAG tokens against a column of EWT's test set, which has a raw sentence on each line.
func (b *bench) englishTagging(column string, limit int) job {
	gold := b.read("ewt/test.conllu", corpus.Options{Label: column})
	var text strings.Builder
	for _, s := range gold {
		fmt.Fprintln(&text, s.Text)
	}
	test := b.scratch("ewt-test.txt")
	check(os.WriteFile(test, []byte(text.String()), 0o644))

	return job{"en", tags, b.wikipedia("en", limit), test, func(path string) string {
		sentences := readWords(path)
		if len(sentences) != len(gold) {
			log.Fatalf("got %d sentences for %d", len(sentences), len(gold))
		}
		var scores eval.Words
		for i, tokens := range sentences {
			var words, tags []string
			for _, token := range tokens {
				if slash := strings.LastIndex(token, "/"); slash > 0 {
					words = append(words, token[:slash])
					tags = append(tags, token[slash+1:])
				}
			}
			check(scores.Add(gold[i].Words, gold[i].Labels, words, tags, nil))
		}
		report := must(scores.Report())
		return fmt.Sprintf("EWT word F1 %.2f, %s F1 %.2f", 100*report.Words.F1, strings.ToUpper(column), 100*report.Tagged.F1)
	}}
}

// prose gives Penn tags. Our library call gives universal ones, and the command is asked for Penn's.
func (b *bench) prose() {
	universal, penn := b.englishTagging("upos", proseBytes), b.englishTagging("xpos", proseBytes)
	pennTagger := b.current().does(penn)
	pennTagger.command = append(pennTagger.command, "--label", "xpos")
	library, command := b.librarySide(b.current().does(universal)), b.commandSide(pennTagger)
	prose2 := b.librarySide(peerDoes(penn, "prose 2", b.worker("prose2"), "NewDocument"))
	prose3 := b.librarySide(peerDoes(penn, "prose 3", b.worker("prose3"), "NewDocument"))
	b.race(library, command, prose2, prose3)
	b.printLine("English to universal tags, library", library, prose2, speed(library, prose2, 25))
	b.printLine("English to universal tags, library", library, prose3, speed(library, prose3, 1))
	b.printLine("English to Penn tags, file to file", command, prose2, speed(command, prose2, 1))
	b.printLine("English to Penn tags, file to file", command, prose3, speed(command, prose3, 1))
}
