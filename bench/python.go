package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
)

func (b *bench) pythonWords() {
	text := b.wikipedia("zh", math.MaxInt)
	// The package as its wheel lays it out.
	installed := b.scratch("site-packages")
	check(os.RemoveAll(installed))
	check(os.CopyFS(filepath.Join(installed, "seqtag"), os.DirFS("../contrib/python/seqtag")))
	check(os.Symlink(b.tagger(), filepath.Join(installed, "seqtag", "tagger")))
	sideOf := func(name string) *side {
		return &side{
			name: name, threads: 1,
			run: func() sample { return b.launch(1, b.python, "python/words.py", name, text, installed) },
			judge: func(s sample) string {
				return fmt.Sprintf("%s, %.0f words", throughput(text, s), numbers(s.Log, `(\d+) words`)[0])
			},
		}
	}
	ours, jieba, rjieba := sideOf("seqtag"), sideOf("jieba"), sideOf("rjieba")
	b.race(ours, jieba, rjieba)
	b.printLine("zh words, from Python", ours, jieba, speed(ours, jieba, 5))
	b.printLine("zh words, from Python", ours, rjieba, verdict{fmt.Sprintf("%.2f×", rjieba.Seconds/ours.Seconds), "none"})
}
