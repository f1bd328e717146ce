package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
)

// encoder races an imported checkpoint against the same in ONNX Runtime's int8.
func (b *bench) encoder() {
	const checkpoint, script = "dslim/bert-base-NER", "python/onnx_encoder.py"
	model := prepared(b, "imported", checkpoint, []string{b.tagger()}, func(path string) {
		output(b.tagger(), "import", "-o", path, checkpoint)
	})
	exported := prepared(b, "onnx", checkpoint, []string{script}, func(path string) {
		output(b.python, script, checkpoint, path, "export")
	})

	j := b.englishJob(tags)
	lines := slices.Collect(bytes.Lines(must(os.ReadFile(j.test))))
	part := func(name string, from, to int) string {
		path := b.scratch("encoder-" + name + ".txt")
		check(os.WriteFile(path, slices.Concat(lines[from:to]...), 0o644))
		return path
	}
	j.test, j.timed = part("test", 0, 50), part("timed", 50, 350)
	j.score = func(path string) string {
		return fmt.Sprint(bytes.Count(must(os.ReadFile(path)), []byte("B-")), " entities in 50 sentences")
	}
	ours := b.current().does(j, "--model", model)
	onnx := func(mode string) contestant {
		return contestant{job: j, name: "ONNX Runtime", threads: 1, worker: []string{b.python, script, checkpoint, exported, mode}}
	}
	line := func(work string, ours, peer *side, target float64) {
		b.race(ours, peer)
		b.printLine("`"+checkpoint+"`, "+work, ours, peer, speed(ours, peer, target))
	}

	target := 1.0
	if bytes.Contains(must(os.ReadFile("/proc/cpuinfo")), []byte("avx512_vnni")) {
		target = 1.3
	}
	line("a sentence at a time", b.librarySide(ours), b.librarySide(onnx("singly")), target)
	line("in bulk", b.commandSide(ours), b.librarySide(onnx("bulk")), target)
	line("two threads", b.commandSide(ours.on(2)), b.commandSide(ours), 1.8)

	ours.timed = part("first", 0, 1)
	start, load := b.commandSide(ours), b.librarySide(onnx("load"))
	start.judge = func(sample) string { return "one sentence" }
	load.judge = func(sample) string { return "loading alone" }
	line("start to the first answer", start, load, 1)
}
