package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

const firstSentence = "他在北京读书。"

// news writes the raw text of People's Daily, and returns its path.
func (b *bench) news() string {
	path, words := b.scratch("news"), b.scratch("news.words")
	output(b.tagger(), "convert", "--encoding", "gbk", "--to", "words", "-o", words, b.corpusPath("peoples-daily/199801.gbk.txt"))
	check(os.WriteFile(path, []byte(strings.ReplaceAll(string(must(os.ReadFile(words))), " ", "")), 0o644))
	return path
}

func (b *bench) splitterSide(library, mode string) *side {
	text, words, timed := b.corpusPath(pkuText), b.scratch("words"), b.news()
	bytes := must(os.Stat(timed)).Size()
	return &side{
		name: fmt.Sprintf("%s `%s`", library, mode), threads: 1,
		run: func() sample { return b.launch(1, b.worker(library), mode, text, words, timed) },
		judge: func(s sample) string {
			return fmt.Sprintf("%.1f MB/s, %s, %.3f Go allocations a token",
				float64(bytes)/1e6/s.Seconds, describeF1(b.pkuF1(readWords(words))), s.AllocationsPerToken)
		},
	}
}

func (b *bench) segment() {
	ours := b.splitterSide("seqtag", "AppendWords")
	var gse, gojieba []*side
	for _, mode := range []string{"Segment", "Cut", "Cut(hmm=false)", "Cut(hmm=true)"} {
		gse = append(gse, b.splitterSide("gse", mode))
	}
	for _, mode := range []string{"Cut(hmm=false)", "Cut(hmm=true)"} {
		gojieba = append(gojieba, b.splitterSide("gojieba", mode))
	}
	b.race(slices.Concat([]*side{ours}, gse, gojieba)...)
	for _, peer := range []*side{fastest(gse), fastest(gojieba)} {
		printLine("Segmenting People's Daily", ours, peer, speed(ours, peer, 2))
	}
}

func (b *bench) segmentAndTag() {
	ours, peer := b.splitterSide("seqtag", "AppendTags"), b.splitterSide("gojieba", "Tag")
	b.race(ours, peer)
	printLine("Segmenting and tagging People's Daily", ours, peer, speed(ours, peer, 1))
}

func (b *bench) firstResult() {
	text, words := b.scratch("sentence"), b.scratch("words")
	check(os.WriteFile(text, []byte(firstSentence+"\n"), 0o644))
	process := func(name, program string, args ...string) *side {
		return &side{
			name: name, threads: 1,
			run:   func() sample { return b.launch(1, program, args...) },
			judge: func(sample) string { return strings.Join(readWords(words)[0], " ") },
		}
	}
	library := process("seqtag", b.worker("seqtag"), "AppendWords", text, words)
	command := process("tagger tag", b.tagger(), "tag", "-o", words, text)
	peer := process("gse", b.worker("gse"), "Cut", text, words)
	b.race(library, command, peer)
	line := func(work string, ours *side) {
		printLine(work, ours, peer, speed(ours, peer, 15), atMost("memory", ours.PeakKB, peer.PeakKB, 0.25))
	}
	line("Start to first Chinese words, library", library)
	line("Start to first Chinese words and tags, `tagger tag`", command)
}
