package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestHMMManual(t *testing.T) { replayHMMTranscript(t, "docs/hmm.md") }

func TestHMMGoldenModels(t *testing.T) { replayHMMTranscript(t, "testdata/hmm/golden/README.md") }

func TestHMMRealSeries(t *testing.T) {
	data := os.Getenv("SEQTAG_DATA")
	if data == "" {
		t.Skip("SEQTAG_DATA is not set")
	}
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", "hmm_series.txtar")},
		Setup: func(env *testscript.Env) error {
			env.Setenv("SEQTAG_DATA", data)
			return nil
		},
	})
}

// replayHMMTranscript runs the console blocks of a page in a copy of
// testdata/hmm. TestMain has put the program on the path.
func replayHMMTranscript(t *testing.T, page string) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need sh")
	}
	root, folder := filepath.Join("..", ".."), t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(root, "testdata", "hmm"))); err != nil {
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
			command.Dir = folder
			got, err := command.CombinedOutput()
			if strings.TrimSuffix(string(got), "\n") != want || (err != nil) != strings.HasPrefix(want, "tagger: ") {
				t.Errorf("$ %s\ngot (%v):\n%swant:\n%s", line, err, got, want)
			}
		}
	}
}
