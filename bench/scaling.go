package main

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
)

// A workload is `tagger tag` on copies of a file.
type workload struct {
	title  string
	copies int // enough that starting up is a small part of the time
	side   func(copies int) *side
}

func (b *bench) workloads() []workload {
	t := b.chunking()
	return []workload{
		{"CoNLL-2000 columns", 10, func(copies int) *side { return b.columnsSide(seqtag{b}, t, oursL2, copies, 1) }},
		{"raw pku_test", 4, b.rawTextSide},
	}
}

func (b *bench) rawTextSide(copies int) *side {
	j := b.chineseJob(tags)
	j.timed = b.repeated(j.test, copies, "pku")
	return b.commandSide(b.current().does(j))
}

func (b *bench) twoThreads() {
	const target = 1.8
	for _, j := range []job{b.chineseJob(words), b.chineseJob(tags)} {
		ours := b.current().does(j)
		b.compare("Two threads, "+j.title(), timesAsFast(target), ours.on(2), ours)
	}
	t := b.chunking()
	two, one := b.columnsSide(seqtag{b}, t, oursL2, 50, 2), b.columnsSide(seqtag{b}, t, oursL2, 50, 1)
	b.race(two, one)
	b.printLine("Two threads, CoNLL-2000 columns ×50, file to file", two, one, speed(two, one, target))
}

// goroutines needs no more cores than one: the goroutines only have to be at work together.
func (b *bench) goroutines() {
	const further = 16
	for _, j := range []job{b.chineseJob(tags), b.chineseJob(entities), b.englishJob(tags)} {
		ours := b.current().does(j)
		b.compare("Each further goroutine, "+j.title(), func(many, one *side) verdict {
			return ceiling("peak", (many.PeakKB-one.PeakKB)/1024/further, 0.5, "MB")
		}, ours.on(1+further), ours)
	}
}

// queries has the same text on both sides, as its paragraphs and as very short lines.
func (b *bench) queries() {
	pieces := map[string]string{"zh": `.{1,8}`, "en": `\S+( +\S+){0,3}`}
	for _, j := range []job{b.chineseJob(words), b.chineseJob(tags), b.englishJob(tags)} {
		short, whole := b.current().does(j), b.current().does(j)
		whole.name = "seqtag on paragraphs"
		short.timed = prepared(b, j.language+"-queries", pieces[j.language], []string{j.timed}, func(path string) {
			lines := regexp.MustCompile(pieces[j.language]).FindAll(must(os.ReadFile(j.timed)), -1)
			check(os.WriteFile(path, bytes.Join(lines, []byte("\n")), 0o644))
		})
		b.compare("Short queries, "+j.title(), func(short, whole *side) verdict {
			return atMost("time per byte", short.Seconds, whole.Seconds, 2)
		}, short, whole)
	}
}

func (b *bench) tenfold() {
	const leeway = 1.2
	for _, w := range b.workloads() {
		long, short := w.side(10*w.copies), w.side(w.copies)
		short.name = fmt.Sprintf("seqtag on ×%d", w.copies)
		b.race(long, short)
		b.printLine(fmt.Sprintf("Tagging %s ×%d", w.title, 10*w.copies), long, short,
			atMost("time per token", long.Seconds/10, short.Seconds, leeway), atMost("memory", long.PeakKB, short.PeakKB, leeway))
	}
}
