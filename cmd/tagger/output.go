package main

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"

	"github.com/seqtag/seqtag/internal/atomicfile"
	"github.com/seqtag/seqtag/internal/textio"
)

// output is a buffered standard output, or a file that Commit puts in place. It
// remembers a failed write, so checking Commit is enough.
type output struct {
	*bufio.Writer
	file *atomicfile.File // nil for standard output
}

// createOutput opens path, or standard output for "" and "-". The inputs are all
// the files and folders that the command reads, models too; it refuses to write
// over one of them, or over redirected standard input.
func (con *console) createOutput(path string, inputs ...string) (*output, error) {
	const bufferSize = 64 << 10
	if path == "" || path == "-" {
		if input := con.inputThatIs(statStream(con.stdout), inputs); input != "" {
			return nil, fmt.Errorf("standard output is also the input %s; write to another file", input)
		}
		return &output{Writer: bufio.NewWriterSize(con.stdout, bufferSize)}, nil
	}
	if input := con.inputThatIs(statPath(path), inputs); input != "" {
		return nil, fmt.Errorf("writing %s would overwrite the input %s; write to another file", path, input)
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	return &output{Writer: bufio.NewWriterSize(file, bufferSize), file: file}, nil
}

// Commit finishes the output.
func (o *output) Commit() error {
	if err := o.Flush(); err != nil || o.file == nil {
		return err
	}
	return o.file.Commit()
}

// Discard leaves an old file as it was, and does nothing after Commit. Standard
// output cannot be taken back, so it gets all that came before the failure.
func (o *output) Discard() {
	if o.file == nil {
		o.Flush()
		return
	}
	o.file.Discard()
}

// writeOutput calls write with an output from createOutput, and commits it on success.
func (con *console) writeOutput(path string, inputs []string, write func(*output) error) error {
	out, err := con.createOutput(path, inputs...)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := write(out); err != nil {
		return err
	}
	return out.Commit()
}

// inputThatIs returns the name of the input that is the same regular file as target, or "".
func (con *console) inputThatIs(target fs.FileInfo, inputs []string) string {
	if target == nil || !target.Mode().IsRegular() {
		return ""
	}
	for _, input := range inputs {
		paths, _ := textio.Files(input) // what cannot be read is reported by its reader
		for _, path := range paths {
			if os.SameFile(target, statPath(path)) {
				return path
			}
		}
	}
	if os.SameFile(target, statStream(con.stdin)) {
		return stdinName
	}
	return ""
}

func statPath(path string) fs.FileInfo {
	info, _ := os.Stat(path)
	return info
}

func statStream(stream any) fs.FileInfo {
	file, ok := stream.(*os.File)
	if !ok {
		return nil
	}
	info, _ := file.Stat()
	return info
}
