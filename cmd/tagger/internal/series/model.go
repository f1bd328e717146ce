package series

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/models/hmm"
	"github.com/seqtag/seqtag/models/markov"
)

func readHMM(ctx context.Context, con *command.Console, path string) (model *hmm.Model, err error) {
	err = con.ReadInput(ctx, path, func(r io.Reader, name string) (err error) {
		model, err = parseWhole(r, name, hmm.Parse)
		return err
	})
	return model, err
}

// readChain streams a chain that may be very large, and gives any other file to parse.
func readChain(ctx context.Context, con *command.Console, path string, parse chainParser) (chain *markov.Chain, err error) {
	err = con.ReadInput(ctx, path, func(r io.Reader, name string) (err error) {
		in := bufio.NewReader(r)
		if !beginsAsFittedChain(in) {
			chain, err = parseWhole(in, name, parse)
			return err
		}
		collectOften()
		if chain, err = markov.Read(in); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
	return chain, err
}

type chainParser = func([]byte) (*markov.Chain, error)

func beginsAsFittedChain(in *bufio.Reader) bool {
	head, _ := in.Peek(16)
	return bytes.HasPrefix(head, []byte("{\n  \"order\": ")) || bytes.HasPrefix(head, []byte("{\r\n  \"order\": "))
}

// parseAnyChain also takes an HMM, for the chain of its hidden states.
func parseAnyChain(text []byte) (*markov.Chain, error) {
	var keys struct{ Symbols, Emissions, Means json.RawMessage }
	if json.Unmarshal(text, &keys) != nil || len(keys.Symbols)+len(keys.Emissions)+len(keys.Means) == 0 {
		return markov.Parse(text)
	}
	model, err := hmm.Parse(text)
	if err != nil {
		return nil, err
	}
	p := model.Parameters()
	return markov.New(p.States, p.Start, p.Transitions)
}

func parseWhole[M any](r io.Reader, name string, parse func([]byte) (M, error)) (model M, err error) {
	const limit = 1 << 30
	limited := &io.LimitedReader{R: r, N: limit}
	text, err := textio.ReadAll(limited, name, "")
	if limited.N == 0 {
		return model, fmt.Errorf("%s: a JSON model must be smaller than %d GiB", name, limit>>30)
	}
	if err != nil {
		return model, fmt.Errorf("%w; a model must be JSON saved as UTF-8 or UTF-16, whatever --encoding says", err)
	}
	if model, err = parse([]byte(text)); err != nil {
		return model, fmt.Errorf("%s: %w", name, err)
	}
	return model, nil
}

// isModel reports whether a file is an HMM or a chain, which a fit may replace.
func isModel(r io.Reader) bool {
	in := bufio.NewReader(r)
	if beginsAsFittedChain(in) {
		head, _ := in.Peek(32)
		return bytes.Contains(head, []byte(`"states": [`))
	}
	if head, _ := in.Peek(256); !bytes.Contains(head, []byte("{")) {
		return false
	}
	_, err := parseWhole(in, "", parseAnyChain)
	return err == nil
}
