package main

import (
	"fmt"
	"os"
	"strings"
)

const (
	// baselineCommit is the version of seqtag against which progress is measured.
	baselineCommit = "8c19342"
	// noWorse is the multiple of the baseline's figure that start, training and size may reach.
	noWorse = 1.2
)

// A version of seqtag is its source, its command and its worker on raw text.
type version struct{ name, source, tagger, worker string }

func (b *bench) current() version { return version{"seqtag", "..", b.tagger(), b.worker("seqtag")} }

// baseline has today's worker, so that both versions are timed by the same code.
func (b *bench) baseline() version {
	source := prepared(b, "baseline", baselineCommit, nil, func(path string) {
		archive := b.scratch("baseline.tar")
		output("git", "-C", "..", "archive", "-o", archive, baselineCommit)
		check(os.MkdirAll(path, 0o755))
		output("tar", "-xf", archive, "-C", path)
		check(os.Remove(archive))
	})
	tagger := b.program("baseline-tagger", func(path string) { goBuild(source, "./cmd/tagger", path) })
	worker := b.program("baseline-seqtag", func(path string) {
		output("cp", "-r", "workers", source+"/bench")
		goBuild(source+"/bench", "./workers/seqtag", path)
	})
	return version{baselineCommit, source, tagger, worker}
}

func (b *bench) againstBaseline(work string, j job, target float64) {
	b.compare(work, timesAsFast(target), b.current().does(j), b.baseline().does(j))
}

func (b *bench) englishTags() { b.againstBaseline("Tagging English", b.englishJob(tags), 3) }

func (b *bench) entities() {
	b.againstBaseline("Chinese entities", b.chineseJob(entities), 4)
	b.againstBaseline("English entities", b.englishJob(entities), 3)
}

// start times whole processes on one sentence.
func (b *bench) start() {
	text, tokens := b.scratch("sentence"), b.scratch("tokens")
	for _, first := range []struct{ language, sentence string }{{"zh", "他在北京读书。"}, {"en", "She studies in London."}} {
		check(os.WriteFile(text, []byte(first.sentence+"\n"), 0o644))
		processes := func(v version) (library, command *side) {
			c := v.does(job{language: first.language, method: tags})
			judge := func(sample) string { return strings.Join(readWords(tokens)[0], " ") }
			return &side{name: c.name, threads: 1, judge: judge, run: func() sample { return b.runWorker(c, text, tokens) }},
				&side{name: c.name, threads: 1, judge: judge, run: func() sample { return b.runCommand(c, text, tokens) }}
		}
		library, command := processes(b.current())
		oldLibrary, oldCommand := processes(b.baseline())
		b.race(library, oldLibrary, command, oldCommand)
		line := func(way string, ours, old *side) {
			b.printLine(fmt.Sprintf("Start to the first tags, %s, %s", first.language, way), ours, old,
				atMost("time", ours.Seconds, old.Seconds, noWorse), ceiling("peak", ours.PeakKB/1024, 25, "MB"))
		}
		line("library", library, oldLibrary)
		line("command", command, oldCommand)
	}
}

// train is `tagger train` with its defaults.
func (b *bench) train() {
	for _, c := range []struct{ title, path string }{
		{"a segmenter and a tagger on GSDSimp", "gsdsimp/train.tsv"},
		{"a tagger on EWT", "ewt/train.conllu"},
	} {
		trainer := func(v version) *side {
			model := b.scratch(v.name + "-default.model")
			return &side{
				name: v.name, threads: 1,
				run: func() sample {
					check(os.RemoveAll(model)) // the command refuses to replace another kind of model
					return b.launch(1, v.tagger, "train", "--threads", "1", "-o", model, b.corpusPath(c.path))
				},
				judge: func(sample) string { return fmt.Sprintf("a file of %.1f MB", fileMegabytes(model)) },
			}
		}
		ours, old := trainer(b.current()), trainer(b.baseline())
		b.race(ours, old)
		b.printLine("Training "+c.title, ours, old, atMost("time", ours.Seconds, old.Seconds, noWorse))
	}
}

// size counts all that a language's package embeds.
func (b *bench) size() {
	for _, language := range []string{"zh", "en"} {
		embedded := func(v version) (s *side, size float64) {
			const eachPath = `{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`
			for path := range strings.Lines(string(output("go", "list", "-C", v.source, "-f", eachPath, "./tagger/"+language))) {
				size += fileMegabytes(strings.TrimSpace(path))
			}
			return &side{name: v.name, quality: fmt.Sprintf("%.2f MB", size)}, size
		}
		ours, size := embedded(b.current())
		old, oldSize := embedded(b.baseline())
		b.printLine("The built-in model for "+language, ours, old, atMost("size", size, oldSize, noWorse))
	}
}
