package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// readDocuments includes the manual, since the README and NOTICE point into it.
func readDocuments() ([]file, error) {
	files, err := readMatching(".", "", "README*.md", "LICENSE", "NOTICE", "docs/*.*", "docs/reference/*.*")
	for _, needed := range []string{"README.md", "LICENSE", "NOTICE"} {
		if err == nil && !slices.ContainsFunc(files, func(f file) bool { return f.name == needed }) {
			err = fmt.Errorf("%s is missing", needed)
		}
	}
	return files, err
}

// readLicences returns the licences of Go and of each module in the binary, which
// ask to be handed on with it.
func readLicences(env []string) ([]file, error) {
	goRoot, err := goCommand(env, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	listed, err := goCommand(env, "list", "-deps", buildTags, "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/tagger")
	if err != nil {
		return nil, err
	}
	modules := append(strings.Split(listed, "\n"), "go "+goRoot)
	slices.Sort(modules)
	var files []file
	for _, line := range slices.Compact(modules) {
		name, folder, _ := strings.Cut(line, " ")
		found, err := readMatching(folder, path.Join("licenses", name), "LICENSE*", "NOTICE*", "THIRD_PARTY_LICENSES/*", "font/gofont/ttfs/README")
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("found no licence for %s in %s", name, folder)
		}
		files = append(files, found...)
	}
	return files, nil
}

// readMatching reads files from a folder, and names them under prefix.
func readMatching(folder, prefix string, patterns ...string) (files []file, err error) {
	root := os.DirFS(folder)
	for _, pattern := range patterns {
		names, err := fs.Glob(root, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			data, err := fs.ReadFile(root, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{path.Join(prefix, name), 0o644, data})
		}
	}
	return files, nil
}
