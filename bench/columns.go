package main

import (
	"bytes"
	"fmt"
	"os"
)

// repeated returns a scratch file with so many copies of a file.
func (b *bench) repeated(path string, copies int, name string) string {
	long := b.scratch(fmt.Sprintf("%s.x%d", name, copies))
	check(os.WriteFile(long, bytes.Repeat(must(os.ReadFile(path)), copies), 0o644))
	return long
}

// columnsSide tags copies of the test set with the toolkit's own L-BFGS model.
func (b *bench) columnsSide(k toolkit, t *task, settings []string, copies, threads int) *side {
	_, model := b.converged(k, t, settings)
	input, labels := b.repeated(k.input(t.test), copies, k.name()+"-input"), b.scratch("labels")
	return &side{
		name: k.name(), threads: threads,
		run: func() sample { return k.tag(input, model, labels, threads) },
		judge: func(sample) string {
			return fmt.Sprintf("accuracy %.2f", accuracy(t.test.sentences, copies, readLabels(labels)))
		},
	}
}

// tagColumns has a short file, where loading the model matters, and a longer one.
func (b *bench) tagColumns() {
	const target = 12
	t, us, them := b.chunking(), seqtag{b}, crfsuite{bench: b}
	line := func(work string, ours, peer *side) {
		b.race(ours, peer)
		b.printLine("Tagging CoNLL-2000 columns, "+work, ours, peer, speed(ours, peer, target))
	}
	line("library", b.labellingSide(us, t, oursL2), b.labellingSide(them, t, crfsuiteL2))
	for _, copies := range []int{1, 10} {
		line(fmt.Sprintf("test set ×%d, file to file", copies),
			b.columnsSide(us, t, oursL2, copies, 1), b.columnsSide(them, t, crfsuiteL2, copies, 1))
	}
}

func (b *bench) labellingSide(k toolkit, t *task, settings []string) *side {
	_, model := b.converged(k, t, settings)
	return &side{
		name: k.name(), threads: 1,
		run:   func() sample { return k.label(k.input(t.test), model) },
		judge: func(sample) string { return fmt.Sprintf("accuracy %.2f", b.testAccuracy(k, t, model)) },
	}
}
