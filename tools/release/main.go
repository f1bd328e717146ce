// Command release builds the archives and Python wheels of a release, and their checksums:
//
//	go run -C tools ./release -version v0.1.0
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	module     = "github.com/seqtag/seqtag"
	allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
	// The tag leaves out urfave/cli's Markdown renderer, which every run would initialise.
	buildTags = "-tags=urfave_cli_no_docs"
)

var versionForm = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.-]+)?$`)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the release's version, such as v0.1.0")
	targets := flag.String("targets", allTargets, "the systems to build for")
	out := flag.String("out", "dist", "the folder for the archives and wheels, relative to the repository's root")
	flag.Parse()
	if !versionForm.MatchString(*version) || flag.NArg() > 0 {
		log.Fatal("usage: release -version v0.1.0 [-targets OS/ARCH,...] [-out DIR]")
	}
	if err := release(*version, strings.Split(*targets, ","), *out); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(version string, targets []string, out string) error {
	root, err := goCommand(nil, "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return err
	}
	if err := os.Chdir(root); err != nil {
		return err
	}
	documents, err := readDocuments()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var checksums []byte
	for _, target := range targets {
		packages, err := build(version, target, documents)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		for _, p := range packages {
			if err := os.WriteFile(filepath.Join(out, p.name), p.data, 0o666); err != nil {
				return err
			}
			checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(p.data), p.name)
			fmt.Println(filepath.Join(out, p.name))
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), checksums, 0o666)
}

// build returns the archive for one target, and its wheel if Python has a name for it.
func build(version, target string, documents []file) ([]file, error) {
	system, arch, ok := strings.Cut(target, "/")
	if !ok || system == "" || arch == "" {
		return nil, fmt.Errorf("a target is OS/ARCH, as in %s", allTargets)
	}
	program, extension, pack := "tagger", ".tar.gz", packTar
	if system == "windows" {
		program, extension, pack = "tagger.exe", ".zip", packZip
	}
	scratch, err := os.MkdirTemp("", "release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	env := []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0"}
	path := filepath.Join(scratch, program)
	if _, err := goCommand(env, "build", "-trimpath", buildTags, "-ldflags=-s -w -X main.version="+version, "-o", path, "./cmd/tagger"); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	licences, err := readLicences(env)
	if err != nil {
		return nil, err
	}
	executable := file{program, 0o755, binary}
	archive := file{name: fmt.Sprintf("tagger_%s_%s_%s%s", version, system, arch, extension)}
	archive.data, err = pack(slices.Concat([]file{executable}, documents, licences))
	if err != nil || platforms[target] == "" {
		return []file{archive}, err
	}
	notices := slices.DeleteFunc(slices.Clone(documents), func(f file) bool { return f.name != "LICENSE" && f.name != "NOTICE" })
	wheel, err := packWheel(version, platforms[target], executable, append(notices, licences...))
	return []file{archive, wheel}, err
}

func goCommand(env []string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}
