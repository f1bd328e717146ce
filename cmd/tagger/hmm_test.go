package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestHMMGoldenModels(t *testing.T) { replay(t, "testdata/hmm/golden/README.md", "testdata/hmm") }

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
