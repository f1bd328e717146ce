package corpus

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
)

const jsonlShape = `write each line as {"text": "...", "tokens": [{"text": "...", "label": "..."}]}`

type jsonToken struct {
	Text  string  `json:"text"`
	Label *string `json:"label"`
	Start *int    `json:"start"`
	End   *int    `json:"end"`
}

func (r *Reader) readJSONL(s *Sentence) error {
	for {
		rec, err := r.nextRecord(s)
		if rec == nil {
			return err
		}
		if err := r.takeRecord(s, rec); err != nil {
			return err
		}
		switch {
		case s.Len() > 0 || r.options.Input:
			return nil
		case strings.TrimSpace(s.Text) != "":
			return r.record.errorf("the line has text but no tokens, and the file starts with no labelled ranges; %s", jsonlShape)
		}
		*s = Sentence{Format: s.Format, File: s.File}
	}
}

func (r *Reader) takeRecord(s *Sentence, rec record) error {
	if rec["text"] == nil && rec["tokens"] == nil {
		return r.record.errorf(`the line is not an object with "text" or "tokens"; %s`, jsonlShape)
	}
	for _, name := range slices.Sorted(maps.Keys(rec)) {
		switch name {
		case "text":
			if kind := rec.kind(name); kind != 0 && kind != '"' {
				return r.wrongType(name)
			}
			s.Text = rec.text(name)
		case "tokens", "probability", "nbest": // stale once the sentence is written again
		case "entities":
			if rec[displaced] == nil && !rec.hasPredictions() {
				s.passThrough(displaced, rec[name])
			}
		default:
			s.passThrough(name, rec[name])
		}
	}
	if rec.hasPlainTokens() {
		return r.takeTaggedList(s, rec)
	}
	var tokens []jsonToken
	if rec["tokens"] != nil && json.Unmarshal(rec["tokens"], &tokens) != nil {
		return r.wrongType("tokens")
	}
	return r.takeTokens(s, tokens)
}

func (s *Sentence) passThrough(name string, value jsonValue) {
	oneLine := strings.ReplaceAll(string(value), "\n", " ")
	s.rows = append(s.rows, string(appendJSONString(nil, name))+":"+oneLine)
}

func (r *Reader) wrongType(name string) error {
	return r.record.errorf("%q is of the wrong type; %s", name, jsonlShape)
}

// hasPlainTokens reports whether the tokens are strings, as Hugging Face's data sets have them.
func (rec record) hasPlainTokens() bool { return firstElement(rec["tokens"]) == '"' }

// firstElement returns the first byte inside a JSON array, or 0 for any other value.
func firstElement(value jsonValue) byte {
	if len(value) == 0 || value[0] != '[' {
		return 0
	}
	return value[1+slices.IndexFunc(value[1:], func(c byte) bool { return c > ' ' })]
}

func (rec record) hasTagList() bool {
	return rec.hasPlainTokens() && rec.tagList("") != ""
}

func (rec record) hasLabelledTokens() bool {
	var tokens []jsonToken
	return json.Unmarshal(rec["tokens"], &tokens) == nil && slices.ContainsFunc(tokens, hasLabel)
}

func hasLabel(token jsonToken) bool { return token.Label != nil }

// tagLists has the names that data sets give their lists, for each value of Options.Label.
var tagLists = map[string]string{
	"":     "ner_tags tags labels label upos pos_tags",
	"upos": "upos upos_tags pos_tags pos",
	"xpos": "xpos xpos_tags pos_tags pos",
}

// tagList returns the name of the list that labels plain tokens, or "".
func (rec record) tagList(wanted string) string {
	for name := range strings.FieldsSeq(tagLists[strings.ToLower(wanted)]) {
		if first := firstElement(rec[name]); first != 0 && first != '[' && first != '{' {
			return name
		}
	}
	return ""
}

func (r *Reader) takeTaggedList(s *Sentence, rec record) error {
	if json.Unmarshal(rec["tokens"], &s.Words) != nil {
		return r.wrongType("tokens")
	}
	if t := slices.Index(s.Words, ""); t >= 0 {
		return r.record.errorf("token %d is empty; remove it and its tag", t+1)
	}
	s.Offsets = locate(s.Words, s.Text)
	if r.options.Input && !r.options.Pinned {
		return nil
	}
	name := rec.tagList(r.options.Label)
	switch {
	case name == "" && r.options.Label != "":
		return r.record.errorf(`%v names none of the row's lists; leave it out, or list the tags as "upos" or "xpos" and pass that name`,
			option.Set("Label", r.options.Label))
	case name == "":
		return r.record.errorf(`the tokens have no tags; list those as "ner_tags"`)
	case json.Unmarshal(rec[name], &s.Labels) != nil:
		return r.record.errorf("%q holds numbers, and the file has no names for them; write the names, such as \"B-PER\" "+
			"(Hugging Face keeps them in features[%[1]q].feature.names)", name)
	case len(s.Labels) != s.Len():
		return r.record.errorf("there are %d tokens but %d of %q; give each token one", s.Len(), len(s.Labels), name)
	case slices.Contains(s.Labels, ""):
		return r.record.errorf("one of %q is empty; label every token", name)
	}
	return nil
}

func (r *Reader) takeTokens(s *Sentence, tokens []jsonToken) error {
	labelled := slices.ContainsFunc(tokens, hasLabel)
	places := make([]annotation, 0, len(tokens))
	for t, token := range tokens {
		if token.Text == "" {
			return r.record.errorf("token %d has no text; %s", t+1, jsonlShape)
		}
		s.Words = append(s.Words, token.Text)
		switch {
		case token.Label != nil && *token.Label != "":
			s.Labels = append(s.Labels, *token.Label)
		case labelled && r.options.Input:
			s.Labels = append(s.Labels, unannotated)
		case labelled:
			return r.record.errorf("the token %.60q has no label; label every token", token.Text)
		}
		if s.Text != "" && token.Start != nil && token.End != nil {
			places = append(places, annotation{location: r.record, text: s.Text, label: "token",
				start: *token.Start, end: *token.End, quote: token.Text})
		}
	}
	p := firstFit(places, []counting{{unit: Bytes}, {unit: Chars}, {unit: UTF16}})
	s.Offsets = p.offsets
	if !s.isPlaced() {
		s.Offsets = locate(s.Words, s.Text)
	}
	return p.misfit
}
