package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestManual(t *testing.T) {
	for page, folder := range map[string]string{
		"README.md": ".", "README.zh.md": ".", "docs/tagging.md": ".", "docs/training.md": ".", "docs/templates.md": ".",
		"docs/migrating.md": ".", "docs/hmm.md": "testdata/hmm",
	} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			replay(t, page, folder)
		})
	}
}

// replay runs the console blocks of a page in a folder, beside a copy of testdata.
// In their output, … stands for any text. TestMain has put the program on the path.
func replay(t *testing.T, page, folder string) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need sh")
	}
	root, copied := filepath.Join("..", ".."), t.TempDir()
	if err := os.CopyFS(filepath.Join(copied, "testdata"), os.DirFS(filepath.Join(root, "testdata"))); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(root, page))
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```console(\n.*?)\n```").FindAllStringSubmatch(string(text), -1)
	if len(blocks) == 0 {
		t.Fatalf("%s shows no command", page)
	}
	for _, block := range blocks {
		for _, example := range strings.Split(block[1], "\n$ ")[1:] {
			line, want, _ := strings.Cut(example, "\n")
			command := exec.CommandContext(t.Context(), "sh", "-c", line)
			command.Dir = filepath.Join(copied, folder)
			got, err := command.CombinedOutput()
			shown := regexp.MustCompile("^(?s)" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimRight(want, "\n")), "…", ".*") + "\n*$")
			if !shown.Match(got) || (err != nil) != strings.HasPrefix(want, "tagger: ") {
				t.Errorf("$ %s\ngot (%v):\n%swant:\n%s", line, err, got, want)
			}
		}
	}
}
