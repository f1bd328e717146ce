package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// withPlot runs work and then draws to path, unless that is empty. A path that
// cannot be written, or that is one of the other files, fails before the work.
func (con *console) withPlot(path string, others []string, draw func(io.Writer) error, work func() error) error {
	if path == "" {
		return work()
	}
	if !strings.EqualFold(filepath.Ext(path), ".svg") {
		return usagef("--plot draws SVG; give a name that ends in .svg")
	}
	target, _ := filepath.Abs(path)
	for _, other := range others {
		if absolute, _ := filepath.Abs(other); absolute == target || os.SameFile(statPath(path), statPath(other)) {
			return usagef("--plot would overwrite %s; write to another file", other)
		}
	}
	return con.writeOutput(path, others, func(out *output) error {
		if err := work(); err != nil {
			return err
		}
		return draw(out)
	})
}
