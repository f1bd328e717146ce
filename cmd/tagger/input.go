package main

import (
	"context"
	"io"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/textio"
)

const stdinName = "<stdin>"

// eachInput calls read for each file that args name, in order. No argument, or
// "-", is standard input; a folder is the files in it; .gz is decompressed. A
// missing file is reported before any is read. Reads fail once ctx is cancelled.
func (con *console) eachInput(ctx context.Context, args []string, read func(r io.Reader, name string) error) error {
	paths, err := inputPaths(args)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := con.readInput(ctx, path, read); err != nil {
			return err
		}
	}
	return nil
}

func inputPaths(args []string) ([]string, error) {
	if len(args) == 0 {
		return []string{"-"}, nil
	}
	var paths []string
	for _, arg := range args {
		if arg == "-" {
			paths = append(paths, arg)
			continue
		}
		files, err := textio.Files(arg)
		if err != nil {
			return nil, err
		}
		paths = append(paths, files...)
	}
	return paths, nil
}

func (con *console) readInput(ctx context.Context, path string, read func(r io.Reader, name string) error) error {
	if path == "-" {
		return read(&interruptible{ctx: ctx, source: con.stdin}, stdinName)
	}
	file, err := textio.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return read(&interruptible{ctx: ctx, source: file}, path)
}

// eachReader is eachInput for files of sentences.
func (con *console) eachReader(ctx context.Context, args []string, o corpus.Options, read func(*corpus.Reader) error) error {
	return con.eachInput(ctx, args, func(r io.Reader, name string) error {
		reader, err := corpus.NewReader(r, name, o)
		if err != nil {
			return err
		}
		return read(reader)
	})
}

// readCorpus returns all the sentences in the files that args name.
func (con *console) readCorpus(ctx context.Context, args []string, o corpus.Options) ([]corpus.Sentence, error) {
	var all []corpus.Sentence
	err := con.eachReader(ctx, args, o, func(r *corpus.Reader) error {
		sentences, err := r.ReadAll()
		if err == nil {
			all, err = corpus.Join(all, sentences)
		}
		return err
	})
	return all, err
}
