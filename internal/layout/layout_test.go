// Package layout_test checks which packages may link which.
package layout_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/seqtag/seqtag/"

// list returns the words that go list prints at the repository's root.
func list(t *testing.T, args ...string) []string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	command.Dir, command.Stderr = "../..", t.Output()
	output, err := command.Output()
	if err != nil || len(output) == 0 {
		t.Fatalf("go list %v printed nothing or failed: %v", args, err)
	}
	return strings.Fields(strings.ReplaceAll(string(output), module, ""))
}

func within(path string, trees []string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return strings.HasPrefix(path+"/", tree+"/") })
}

func TestImportsPointDown(t *testing.T) {
	optional := []string{"tagger/zh", "tagger/gse", "github.com/go-ego/gse", "gonum.org/v1/plot", "github.com/urfave", "cmd"}
	for packages, forbidden := range map[string][]string{
		"./internal/...":          {"corpus", "features", "models", "tagger"},
		"./tagger/internal/stage": {"tagger/internal/crfscorer", "tagger/internal/hmmscorer", "models/crf"},
		"./models/...":            {"corpus", "features", "tagger"},
		"./features/...":          {"models", "tagger"},
		"./corpus/...":            {"features", "models", "tagger"},
		"./tagger":                {"tagger/en"},
		"./tagger/en":             nil,
	} {
		for _, path := range list(t, "-deps", packages) {
			if within(path, forbidden) || within(path, optional) {
				t.Errorf("%s links %s", packages, path)
			}
		}
	}
}

func TestOnlyTheHubReachesOut(t *testing.T) {
	for _, line := range list(t, "-f", "{{.ImportPath}}:{{join .Imports \",\"}}", "./...") {
		path, imports, _ := strings.Cut(line, ":")
		for imported, allowed := range map[string][]string{
			"net":          {"cmd/tagger"},
			"net/http":     {"internal/hub", "cmd/tagger"},
			"internal/hub": {"tagger/hub"},
			"tagger/hub":   {"cmd/tagger", "tagger/large"},
			"tagger/large": {"cmd/tagger"},
		} {
			if slices.Contains(strings.Split(imports, ","), imported) && !within(path, allowed) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
	if slices.Contains(list(t, "-deps", "./tagger", "./tagger/zh", "./tagger/en"), "net") {
		t.Error("a program that only tags links the package net")
	}
}

func TestLatticeImportsOnlyTheKernels(t *testing.T) {
	got := list(t, "-deps", "-f", "{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}", "./models/lattice")
	if !slices.Equal(got, []string{"internal/vec", "models/lattice"}) {
		t.Errorf("got %v", got)
	}
}

func TestNoticeNamesEveryLinkedModule(t *testing.T) {
	notice, err := os.ReadFile("../../NOTICE")
	if err != nil {
		t.Fatal(err)
	}
	modules := list(t, "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", "./cmd/tagger")
	for _, path := range slices.Compact(slices.Sorted(slices.Values(modules))) {
		if !strings.Contains(string(notice), "\n"+path+" ") {
			t.Errorf("NOTICE lacks %s", path)
		}
	}
}

func TestNoticeHasTheTermsOfTheBuiltInData(t *testing.T) {
	notice, err := os.ReadFile("../../NOTICE")
	if err != nil {
		t.Fatal(err)
	}
	above, _, _ := strings.Cut(string(notice), "Permission is hereby granted")
	for _, want := range []string{"Copyright (c) 2013 Sun Junyi", "Copyright (c) 2018 THUNLP", "English-EWT's annotations"} {
		if !strings.Contains(above, want) {
			t.Errorf("NOTICE lacks %q above the MIT licence", want)
		}
	}
}

func TestCommandLeavesOutGsesDictionaries(t *testing.T) {
	program := filepath.Join(t.TempDir(), "tagger")
	command := exec.CommandContext(t.Context(), "go", "build", "-o", program, module+"cmd/tagger")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	size := func(path string) int64 {
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		return info.Size()
	}
	const dictionaries = 33e6
	rest := size(program)
	for _, model := range []string{"zh/zh.model", "en/en.model", "large/zh.safetensors", "large/en.safetensors"} {
		rest -= size("../../tagger/" + model)
	}
	if rest > dictionaries {
		t.Errorf("the command has %d bytes besides its models, enough to hold gse's dictionaries", rest)
	}
}
