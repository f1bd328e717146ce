package main

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/cmd/tagger/internal/commandtest"
)

// pages returns the manual's, by their paths from the repository's root.
func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	root := os.DirFS("../..")
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/reference/*.md", "bench/*.md", "testdata/*.md"} {
		paths, _ := fs.Glob(root, pattern)
		for _, page := range paths {
			text, err := fs.ReadFile(root, page)
			if err != nil {
				t.Fatal(err)
			}
			texts[page] = string(text)
		}
	}
	return texts
}

func TestManual(t *testing.T) {
	for page, text := range pages(t) {
		isRunElsewhere := page == "docs/hmm.md" || page == "docs/networks.md"
		if strings.Contains(text, "```console") && !isRunElsewhere {
			t.Run(page, func(t *testing.T) {
				if _, err := exec.LookPath("jq"); err != nil && strings.Contains(text, "| jq ") {
					t.Skip("the examples need jq")
				}
				t.Parallel()
				commandtest.Replay(t, page, ".")
			})
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	all := pages(t)
	headings := map[string]bool{}
	for page, text := range all {
		for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
			words := regexp.MustCompile(`[^\pL\d _-]`).ReplaceAllString(strings.ToLower(heading[1]), "")
			headings[page+"#"+strings.ReplaceAll(words, " ", "-")] = true
		}
	}
	for page, text := range all {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`).FindAllStringSubmatch(text, -1) {
			target := path.Join(path.Dir(page), cmp.Or(link[1], path.Base(page)))
			if _, err := os.Stat("../../" + target); err != nil || link[2] != "" && !headings[target+link[2]] {
				t.Errorf("%s: nothing is at %s%s", page, link[1], link[2])
			}
		}
	}
}
