package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// peerVersions reads the versions of the Go and Rust peers, without needing Rust.
func peerVersions() []string {
	modules := output("go", "list", "-m", "github.com/jdkato/prose/v2", "github.com/jdkato/prose/v3")
	versions := strings.Split(strings.TrimSpace(string(modules)), "\n")
	pinned := regexp.MustCompile(`(?m)^(\S+) = .*"=([\d.]+)"`)
	for _, crate := range pinned.FindAllStringSubmatch(string(must(os.ReadFile("rust/Cargo.toml"))), -1) {
		versions = append(versions, crate[1]+" "+crate[2])
	}
	return versions
}

type pythonPeers struct {
	Extension, Libpython string
	Versions             []string
}

func describePeers(python string) (peers pythonPeers) {
	check(json.Unmarshal(output(python, "python/describe_peers.py"), &peers))
	return peers
}

func output(program string, args ...string) []byte {
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	text, err := cmd.Output()
	if err != nil {
		log.Fatalf("%s %q: %v", program, args, err)
	}
	return text
}

func (b *bench) scratch(name string) string { return filepath.Join(b.work, name) }

// program builds a program on first use, so that a row needs only its own peers.
func (b *bench) program(name string, build func(path string)) string {
	if b.programs[name] == "" {
		b.programs[name] = b.scratch(name)
		build(b.programs[name])
	}
	return b.programs[name]
}

// buildAll leaves the compiler nothing to do between timed runs.
func (b *bench) buildAll() {
	b.tagger()
	for _, path := range must(filepath.Glob("workers/*/main.go")) {
		b.worker(filepath.Base(filepath.Dir(path)))
	}
}

func goBuild(module, pkg, path string) {
	// A version stamp or a source path would discard the calibration when no code has changed.
	output("go", "build", "-C", module, "-buildvcs=false", "-trimpath", "-o", path, pkg)
}

func (b *bench) tagger() string {
	return b.program("tagger", func(path string) { goBuild("..", "./cmd/tagger", path) })
}

// worker is a program of workers/. Each links one library, so none pays for another's start.
func (b *bench) worker(name string) string {
	return b.program(name, func(path string) { goBuild(".", "./workers/"+name, path) })
}

// rustWorker is a program of rust/src/bin/.
func (b *bench) rustWorker(name string) string {
	sources := []string{"rust/Cargo.toml", "rust/Cargo.lock", "rust/src/lib.rs", "rust/src/bin/" + name + ".rs"}
	return prepared(b, name, nil, sources, func(path string) {
		target := b.scratch("cargo")
		output("cargo", "build", "--release", "--locked", "--manifest-path", sources[0], "--target-dir", target, "--bin", name)
		output("cp", filepath.Join(target, "release", name), path)
	})
}

func (b *bench) launcher() string {
	return b.program("launch", func(path string) { output("cc", "-O2", "-o", path, "native/launch.c") })
}

func (b *bench) crfsuite() string {
	return b.program("crfsuite", func(path string) {
		output("cc", "-O2", "-o", path, "native/crfsuite.c", b.peers.Extension, b.peers.Libpython,
			"-Wl,-rpath,"+filepath.Dir(b.peers.Libpython))
	})
}
