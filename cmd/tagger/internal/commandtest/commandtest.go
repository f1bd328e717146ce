// Package commandtest runs scripts and the manual's examples against the real program.
package commandtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/models/encoder/encodertest"
)

// Main is a TestMain that puts program on the path as tagger.
func Main(m *testing.M, program command.Program) {
	testscript.Main(m, map[string]func(){"tagger": program.Main})
}

// Scripts runs the scripts that match a pattern. They find the repository's sample
// corpora in $TESTDATA, and can check an exit status with "status N tagger ...".
// "lookup FOLDER LABEL,LABEL ENTRY..." writes a checkpoint, as encodertest.Lookup does.
func Scripts(t *testing.T, pattern string) {
	files, err := filepath.Glob(pattern)
	if len(files) == 0 {
		t.Fatalf("no script matches %s: %v", pattern, err)
	}
	testdata := filepath.Join(repository(t), "testdata")
	testscript.Run(t, testscript.Params{
		Files: files,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			env.Setenv("SEQTAG_DATA", os.Getenv("SEQTAG_DATA"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": wantStatus,
			"lookup": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(encodertest.Lookup(t, strings.Split(args[1], ","), args[2:]...))))
			},
		},
	})
}

func wantStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N program [args...]")
	}
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", got, args[0])
	}
}

// Replay runs the console blocks of a page in a folder, beside a copy of testdata.
// In their output, … stands for any text. Main has put the program on the path.
func Replay(t *testing.T, page, folder string) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need sh")
	}
	root := repository(t)
	copied := t.TempDir()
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
			process := exec.CommandContext(t.Context(), "sh", "-c", line)
			process.Dir = filepath.Join(copied, folder)
			got, err := process.CombinedOutput()
			quoted := regexp.QuoteMeta(strings.TrimRight(want, "\n"))
			shown := regexp.MustCompile("^(?s)" + strings.ReplaceAll(quoted, "…", ".*") + "\n*$")
			if !shown.Match(got) || (err != nil) != strings.HasPrefix(want, "tagger: ") {
				t.Errorf("$ %s\ngot (%v):\n%swant:\n%s", line, err, got, want)
			}
		}
	}
}

// repository returns the nearest folder above the test that has a go.mod.
func repository(t *testing.T) string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
	}
	t.Fatal("the test is outside the repository")
	return ""
}
