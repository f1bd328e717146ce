package stage

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/seqtag/seqtag/corpus"
)

// errRules is the error for asking about the weights of a model that has none.
var errRules = errors.New("this model only splits by rule, so it has no weights")

// Sentence returns the tokens of text that the main stage labels. Those of a
// segmenter are the units that it joins into words.
func (p *Pipeline) Sentence(text string) (*corpus.Sentence, error) {
	if kind, segments := p.Main.Kind.(*UnitSegmenter); segments {
		s, _ := kind.Instance(text)
		return s, nil
	}
	if !p.Main.GivesLabels() {
		return nil, errRules
	}
	d := &Doc{Text: text}
	if err := p.tokenize(p.Main, d); err != nil {
		return nil, err
	}
	var in Instance
	in.Reset(text, d.Tokens)
	return in.Sentence(), nil
}

// instance returns what the stage's scorer sees of a sentence, token for token.
func (st *Stage) instance(s *corpus.Sentence) (*corpus.Sentence, error) {
	if st.Scorer == nil {
		return nil, errRules
	}
	if !st.GivesLabels() {
		return s, nil
	}
	instance, _, err := st.InstanceOf(s)
	if err == nil && instance.Len() != s.Len() {
		return nil, errors.New("this stage weighs characters, so give it a character for each token")
	}
	return instance, err
}

// Expand returns the attributes of each token.
func (st *Stage) Expand(s *corpus.Sentence) ([][]string, error) {
	templated, ok := st.Scorer.(Templated)
	if !ok {
		return nil, errors.New("this model has no templates: an HMM has none, nor have lemmas, nor a segmenter that was trained without any")
	}
	instance, err := st.instance(s)
	if err != nil {
		return nil, err
	}
	return templated.Expand(instance)
}

// Export writes the stage as a CRF++ text model.
func (st *Stage) Export(w io.Writer) error {
	templated, ok := st.Scorer.(Templated)
	switch {
	case !ok:
		return errors.New("only a CRF with templates can be exported, and this model is none")
	case st.Head != nil:
		return errors.New("CRF++ has no place for an encoder")
	case st.Table.Attributes:
		return errors.New("CRF++ has no place for attributes that do not come from templates")
	case len(st.Inputs) > 0:
		return errors.New("CRF++ has no place for the earlier stages that this one reads")
	}
	return templated.Export(w, st.Labels, st.Mask())
}

// A Candidate is a label for one token, with what speaks for it.
type Candidate struct {
	Label       string
	Probability float64
	Votes       []Weight
}

// Explain returns the label that the main stage gives token t, and the runner-up.
func (p *Pipeline) Explain(s *corpus.Sentence, t int) (best, second Candidate, err error) {
	st := p.Main
	instance, err := st.instance(s)
	explainer, explains := st.Scorer.(Explainer)
	words, weighsWords := st.Scorer.(WordScorer)
	switch {
	case err != nil:
		return best, second, err
	case t < 0 || t >= s.Len():
		return best, second, fmt.Errorf("the sentence has %d tokens, and none at position %d", s.Len(), t+1)
	case weighsWords:
		var d Doc
		d.load(s, true)
		return words.Explain(d.Text, d.Tokens[t])
	case st.spells():
		return best, second, errors.New("lemmas have no named features to explain them: their probabilities show the runners-up")
	case !explains:
		return best, second, fmt.Errorf("the method %s cannot explain its labels", st.description.Method)
	case len(st.Labels) < 2:
		return best, second, errors.New("the model has one label, so there is no runner-up")
	}
	path, marginals, err := p.decide(s, t)
	if err != nil {
		return best, second, err
	}
	var ofHead []float64
	if st.Head != nil {
		if ofHead, err = st.headVote(instance, t); err != nil {
			return best, second, err
		}
	}
	candidate := func(label int) (Candidate, error) {
		path[t] = label
		votes, err := explainer.Votes(instance, path, t)
		if ofHead != nil {
			votes = append(votes, Weight{"encoder", ofHead[label]})
		}
		return Candidate{st.Labels[label], marginals[label], votes}, err
	}
	others := slices.Clone(marginals)
	others[path[t]] = -1
	if best, err = candidate(path[t]); err != nil {
		return best, second, err
	}
	second, err = candidate(slices.Index(others, slices.Max(others)))
	return best, second, err
}

// decide returns the main stage's best path, and the marginals of token t.
func (p *Pipeline) decide(s *corpus.Sentence, t int) (path []int, marginals []float64, err error) {
	var l Lattice
	if st := p.Main; !st.GivesLabels() {
		l, path, err = st.Decode(s, nil)
	} else {
		d, w := new(Doc), st.borrow()
		if err = p.load(d, st, s, false); err == nil {
			l, err = w.decodeAsAsked(d, d.Tokens, p.Dict, nil)
		}
		path = w.path
	}
	if err == nil {
		_, err = l.ForwardBackward()
	}
	if err != nil {
		return nil, nil, err
	}
	return path, l.Marginal(t), nil
}
