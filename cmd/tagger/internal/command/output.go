package command

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/seqtag/seqtag/internal/atomicfile"
	"github.com/seqtag/seqtag/internal/textio"
)

// Output is a buffered standard output, or a file that Commit puts in place. It
// remembers a failed write, so checking Commit is enough.
type Output struct {
	*bufio.Writer
	file *atomicfile.File // nil for standard output
}

// CreateModel opens path, or standard output for "" and "-". The inputs are all
// the files and folders that the command reads, models too; it refuses to write
// over one of them, or over redirected standard input. Unless isModel is nil, it
// replaces only an empty file or one that isModel accepts: in "-o *.conllu" the name
// of the output was forgotten.
func (con *Console) CreateModel(path string, isModel func(io.Reader) bool, inputs ...string) (*Output, error) {
	const bufferSize = 64 << 10
	if path == "" || path == "-" {
		if input := con.inputThatIs(statStream(con.Stdout), inputs); input != "" {
			return nil, fmt.Errorf("standard output is also the input %s; write to another file", input)
		}
		return &Output{Writer: bufio.NewWriterSize(con.Stdout, bufferSize)}, nil
	}
	if input := con.inputThatIs(StatPath(path), inputs); input != "" {
		return nil, fmt.Errorf("writing %s would overwrite the input %s; write to another file", path, input)
	}
	if err := checkReplaceable(path, isModel); err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	return &Output{Writer: bufio.NewWriterSize(file, bufferSize), file: file}, nil
}

// Commit finishes the output.
func (o *Output) Commit() error {
	if err := o.Flush(); err != nil || o.file == nil {
		return err
	}
	return o.file.Commit()
}

// Discard leaves an old file as it was, and does nothing after Commit. Standard
// output cannot be taken back, so it gets all that came before the failure.
func (o *Output) Discard() {
	if o.file == nil {
		o.Flush()
		return
	}
	o.file.Discard()
}

// WriteModel calls write with an Output from CreateModel, and commits it on success.
func (con *Console) WriteModel(path string, isModel func(io.Reader) bool, inputs []string, write func(*Output) error) error {
	out, err := con.CreateModel(path, isModel, inputs...)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := write(out); err != nil {
		return err
	}
	return out.Commit()
}

// WriteOutput is WriteModel for output that may replace a file of any kind.
func (con *Console) WriteOutput(path string, inputs []string, write func(*Output) error) error {
	return con.WriteModel(path, nil, inputs, write)
}

func checkReplaceable(path string, isModel func(io.Reader) bool) error {
	if info := StatPath(path); isModel == nil || info == nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !isModel(file) {
		return fmt.Errorf("-o would replace %s, which is not a model of this kind; name another file, or remove that one first", path)
	}
	return nil
}

// inputThatIs returns the name of the input that is the same regular file as target, or "".
func (con *Console) inputThatIs(target fs.FileInfo, inputs []string) string {
	if target == nil || !target.Mode().IsRegular() {
		return ""
	}
	for _, input := range inputs {
		paths, _ := textio.Files(input) // what cannot be read is reported by its reader
		for _, path := range paths {
			if os.SameFile(target, StatPath(path)) {
				return path
			}
		}
	}
	if os.SameFile(target, statStream(con.Stdin)) {
		return StdinName
	}
	return ""
}

// StatPath returns nil if there is no such file.
func StatPath(path string) fs.FileInfo {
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
