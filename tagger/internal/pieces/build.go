package pieces

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// tokenizer builds what the description asks for, or names the part that is not supported.
func (d *description) tokenizer(c *configuration) (t *Tokenizer, err error) {
	ids := d.Model.Vocabulary.ids
	if len(ids) == 0 {
		return nil, errors.New("it has no vocabulary")
	}
	all := slices.Collect(maps.Values(ids))
	t = &Tokenizer{Size: max(int(slices.Max(all))+1, len(d.Model.Vocabulary.scores)), Unknown: -1}
	if t.Size > maxSize || slices.Min(all) < 0 {
		return nil, errTooLarge
	}
	for _, token := range d.Added {
		if !token.Special {
			return nil, unsupported("the added token", token.Content)
		}
	}
	chinese := 0
	for piece := range ids {
		if strings.ContainsFunc(piece, isHan) {
			chinese++
		}
	}
	t.Chinese = 2*chinese > len(ids)
	if t.First, t.Last, err = d.ends(); err != nil {
		return nil, err
	}
	if min(t.First, t.Last) < 0 || int(max(t.First, t.Last)) >= t.Size {
		return nil, errors.New("the pieces that begin and end a text are not in the vocabulary")
	}
	switch m := &d.Model; {
	case m.ByteFallback:
		err = unsupported("byte_fallback", "true")
	case m.Type == "Unigram" || m.Type == "" && m.Vocabulary.scores != nil:
		t.method, err = d.unigram(t)
	case m.Type == "BPE" || m.Type == "" && m.Merges != nil:
		t.method, err = d.bytePair()
	case m.Type == "WordPiece" || m.Type == "" && m.MaxWordLen > 0:
		t.method, err = d.wordPiece(t, c)
	default:
		err = unsupported("the model", cmp.Or(m.Type, "WordLevel"))
	}
	return t, err
}

// ends returns the pieces that the post-processor puts around a text.
func (d *description) ends() (first, last int32, err error) {
	steps := slices.DeleteFunc(d.PostProcessor.steps(), func(c component) bool { return c.Type == "ByteLevel" })
	if len(steps) == 1 {
		switch c := steps[0]; {
		case c.Type == "BertProcessing" || c.Type == "RobertaProcessing":
			return int32(c.First), int32(c.Last), nil
		case c.Type == "TemplateProcessing" && len(c.Template) == 3 && c.Template[1].Sequence.ID == "A":
			before, after := c.Specials[c.Template[0].SpecialToken.ID].IDs, c.Specials[c.Template[2].SpecialToken.ID].IDs
			if len(before) == 1 && len(after) == 1 {
				return before[0], after[0], nil
			}
		}
	}
	return 0, 0, unsupported("the post-processor", d.PostProcessor.types())
}

// vocabulary leaves out the special tokens, so that no text can spell one.
func (d *description) vocabulary() (vocabulary, error) {
	ids := d.Model.Vocabulary.ids
	for _, token := range d.Added {
		delete(ids, token.Content)
	}
	return newVocabulary(ids)
}

func (d *description) wordPiece(t *Tokenizer, c *configuration) (p *wordPiece, err error) {
	var known bool
	switch t.Unknown, known = d.Model.Vocabulary.ids[d.Model.Unknown]; {
	case d.Normalizer.types() != "BertNormalizer":
		return nil, unsupported("WordPiece after the normalizer", d.Normalizer.types())
	case d.PreTokenizer.types() != "BertPreTokenizer":
		return nil, unsupported("WordPiece after the pre-tokenizer", d.PreTokenizer.types())
	case d.Model.MaxWordLen < 1 || d.Model.MaxWordLen > maxSize:
		return nil, unsupported("max_input_chars_per_word", fmt.Sprint(d.Model.MaxWordLen))
	case !known:
		return nil, errNoUnknown
	}
	n := d.Normalizer.steps()[0]
	p = &wordPiece{cleans: n.Cleans, inner: keyOf(d.Model.Inner), maxWordLen: d.Model.MaxWordLen}
	p.isolatesHan = *cmp.Or(c.IsolatesHan, &n.IsolatesHan)
	p.lowers = *cmp.Or(c.Lowers, &n.Lowers)
	p.stripsAccents = *cmp.Or(c.StripAccents, n.StripAccents, &p.lowers)
	p.vocabulary, err = d.vocabulary()
	return p, err
}

func (d *description) bytePair() (*bytePair, error) {
	m := &d.Model
	switch {
	case d.Normalizer.steps() != nil:
		return nil, unsupported("BPE after the normalizer", d.Normalizer.types())
	case d.PreTokenizer.types() != "ByteLevel":
		return nil, unsupported("BPE after the pre-tokenizer", d.PreTokenizer.types())
	case isFalse(d.PreTokenizer.steps()[0].UsesPattern):
		return nil, unsupported("use_regex", "false")
	case m.Inner+m.Suffix != "":
		return nil, unsupported("BPE with the prefix or suffix", m.Inner+m.Suffix)
	case m.Dropout != 0:
		return nil, unsupported("dropout", fmt.Sprint(m.Dropout))
	case m.IgnoresMerges:
		return nil, unsupported("ignore_merges", "true")
	}
	p := &bytePair{addsSpace: !isFalse(d.PreTokenizer.steps()[0].AddsSpace)}
	for _, step := range d.PostProcessor.steps() {
		if step.Trims {
			p.trims, p.sparesFirst = true, !isFalse(step.AddsSpace)
		}
	}
	var err error
	idOf := func(piece string) int32 {
		id, known := m.Vocabulary.ids[piece]
		if !known && err == nil {
			err = fmt.Errorf("the vocabulary lacks the piece %.40q", piece)
		}
		return id
	}
	for _, letter := range byteLetters() {
		p.bytes = append(p.bytes, idOf(string(letter)))
	}
	ranks := make(map[uint64]uint32, len(m.Merges))
	for _, pair := range m.Merges {
		p.merged = append(p.merged, idOf(pair[0]+pair[1]))
		ranks[pairKey(idOf(pair[0]), idOf(pair[1]))] = uint32(len(p.merged))
	}
	p.ranks = indexOf(ranks)
	return p, err
}

// byteLetters returns how a vocabulary writes each byte: as itself in Latin-1 if that
// shows, and otherwise as the next free letter after Latin-1.
func byteLetters() (letters [256]rune) {
	free := rune(len(letters))
	for b := range rune(len(letters)) {
		letters[b] = b
		if b <= ' ' || b >= 0x7F && b <= 0xA0 || b == 0xAD {
			letters[b] = free
			free++
		}
	}
	return letters
}

func (d *description) unigram(t *Tokenizer) (p *unigram, err error) {
	const unknownPenalty = 10
	m, types := &d.Model, d.PreTokenizer.types()
	if m.UnknownID == nil || *m.UnknownID < 0 || int(*m.UnknownID) >= len(m.Vocabulary.scores) {
		return nil, errNoUnknown
	}
	t.Unknown = *m.UnknownID
	p = &unigram{dropsSpaces: types == "WhitespaceSplit, Metaspace", scores: m.Vocabulary.scores}
	p.unknownScore = slices.Min(p.scores) - unknownPenalty
	if !p.dropsSpaces && types != "Metaspace" {
		return nil, unsupported("Unigram after the pre-tokenizer", types)
	}
	steps := d.PreTokenizer.steps()
	switch marker := steps[len(steps)-1]; {
	case marker.Replacement != string(spaceMark):
		return nil, unsupported("the replacement", marker.Replacement)
	case isFalse(marker.AddsSpace) || marker.PrependScheme == "never" || marker.PrependScheme == "first" && p.dropsSpaces:
		return nil, unsupported("prepend_scheme", cmp.Or(marker.PrependScheme, "never"))
	case isFalse(marker.Splits):
		return nil, unsupported("split", "false")
	}
	if err := p.adoptNormalizers(d.Normalizer.steps()); err != nil {
		return nil, err
	}
	p.vocabulary, err = d.vocabulary()
	return p, err
}

// adoptNormalizers takes those that transformers writes for SentencePiece, in their order.
func (p *unigram) adoptNormalizers(steps []component) (err error) {
	for i, step := range steps {
		switch {
		case step.Type == "Precompiled" && i == 0:
			if p.characterMap, err = parseCharacterMap(step.CharacterMap); err != nil {
				return err
			}
		case step.Type == "Strip" && !step.TrimsStart && p.collapsesTo == 0:
			p.trimsEnd = p.trimsEnd || step.TrimsEnd
		case step.Type == "Replace" && step.Pattern.Regex == " {2,}" && (step.Content == " " || step.Content == string(spaceMark)) && i == len(steps)-1:
			p.collapsesTo = []rune(step.Content)[0]
		default:
			return unsupported("Unigram after the normalizer", step.Type)
		}
	}
	return nil
}
