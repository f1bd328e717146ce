package series

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/models/hmm"
	"github.com/seqtag/seqtag/models/markov"
)

func readHMM(r io.Reader, name string) (*hmm.Model, error) { return parseWhole(r, name, hmm.Parse) }

// chainReader streams a chain that may be very large, and gives any other file to parse.
func chainReader(parse func([]byte) (*markov.Chain, error)) func(io.Reader, string) (*markov.Chain, error) {
	return func(r io.Reader, name string) (*markov.Chain, error) {
		in := bufio.NewReader(r)
		if !beginsAsFittedChain(in) {
			return parseWhole(in, name, parse)
		}
		collectOften()
		chain, err := markov.Read(in)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return chain, nil
	}
}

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
