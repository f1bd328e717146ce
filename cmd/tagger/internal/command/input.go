package command

import (
	"context"
	"io"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/textio"
)

// StdinName stands for standard input in messages.
const StdinName = "<stdin>"

// EachInput calls read for each file that args name, in order. No argument, or
// "-", is standard input; a folder is the files in it; .gz is decompressed. A
// missing file is reported before any is read. Reads fail once ctx is cancelled.
func (con *Console) EachInput(ctx context.Context, args []string, read func(r io.Reader, name string) error) error {
	// No format of ours pairs files but brat, so naming another reads each as it is.
	return con.eachFile(ctx, args, corpus.Options{Format: corpus.Words}, read)
}

func (con *Console) eachFile(ctx context.Context, args []string, o corpus.Options, read func(io.Reader, string) error) error {
	if len(args) == 0 {
		args = []string{"-"}
	}
	paths, err := corpus.Files(args, o)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if _, err := Read(ctx, con, path, func(r io.Reader, name string) (any, error) { return nil, read(r, name) }); err != nil {
			return err
		}
	}
	return nil
}

// Read returns what parse makes of one file, or of "-", which is opened as in EachInput.
func Read[T any](ctx context.Context, con *Console, path string, parse func(r io.Reader, name string) (T, error)) (parsed T, err error) {
	if path == "-" {
		return parse(interruptible{ctx, con.Stdin}, StdinName)
	}
	file, err := textio.Open(path)
	if err != nil {
		return parsed, err
	}
	defer file.Close()
	return parse(interruptible{ctx, file}, path)
}

// EachReader is EachInput for files of sentences.
func (con *Console) EachReader(ctx context.Context, args []string, o corpus.Options, read func(*corpus.Reader) error) error {
	o.Warn = con.Warn
	return con.eachFile(ctx, args, o, func(r io.Reader, name string) error {
		reader, err := corpus.NewReader(r, name, o)
		if err != nil {
			return err
		}
		return read(reader)
	})
}

// ReadCorpus returns all the sentences in the files that args name.
func (con *Console) ReadCorpus(ctx context.Context, args []string, o corpus.Options) ([]corpus.Sentence, error) {
	var all []corpus.Sentence
	err := con.EachReader(ctx, args, o, func(r *corpus.Reader) error {
		sentences, err := r.ReadAll()
		if err == nil {
			all, err = corpus.Join(all, sentences)
		}
		return err
	})
	return all, err
}
