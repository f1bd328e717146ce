package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/seqtag/seqtag/cmd/tagger/internal/commandtest"
)

func TestManual(t *testing.T) {
	pages := []string{
		"README.md",
		"README.zh.md",
		"docs/tagging.md",
		"docs/training.md",
		"docs/entities.md",
		"docs/templates.md",
		"docs/migrating.md",
	}
	reference, _ := filepath.Glob("../../docs/reference/*.md")
	for _, path := range reference {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if bytes.Contains(text, []byte("```console")) {
			pages = append(pages, "docs/reference/"+filepath.Base(path))
		}
	}
	for _, page := range pages {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			commandtest.Replay(t, page, ".")
		})
	}
}

func TestPythonPage(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the example needs python3")
	}
	page, err := os.ReadFile("../../docs/python.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```python\n(.*?)```.*?```text\n(.*?)```").FindSubmatch(page)
	if blocks == nil {
		t.Fatal("the page shows no program with its output")
	}
	python := exec.CommandContext(t.Context(), "python3", "-X", "utf8", "-c", string(blocks[1]))
	if got, err := python.CombinedOutput(); err != nil || string(got) != string(blocks[2]) {
		t.Errorf("got %v and\n%s", err, got)
	}
}
