package pieces

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A description is tokenizer.json. Its padding and truncation are left out on purpose:
// an encoder reads a long text in windows.
type description struct {
	Added         []addedToken `json:"added_tokens"`
	Normalizer    *component   `json:"normalizer"`
	PreTokenizer  *component   `json:"pre_tokenizer"`
	PostProcessor *component   `json:"post_processor"`
	Model         model        `json:"model"`
}

type addedToken struct {
	Content string `json:"content"`
	Special bool   `json:"special"`
}

// A component is a normalizer, a pre-tokenizer or a post-processor, with the fields of all that are supported.
type component struct {
	Type          string      `json:"type"`
	Normalizers   []component `json:"normalizers"`
	PreTokenizers []component `json:"pretokenizers"`
	Processors    []component `json:"processors"`

	Cleans       bool  `json:"clean_text"`
	IsolatesHan  bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowers       bool  `json:"lowercase"`

	CharacterMap []byte                         `json:"precompiled_charsmap"`
	TrimsStart   bool                           `json:"strip_left"`
	TrimsEnd     bool                           `json:"strip_right"`
	Pattern      struct{ Regex, String string } `json:"pattern"`
	Content      string                         `json:"content"`

	AddsSpace     *bool  `json:"add_prefix_space"`
	Trims         bool   `json:"trim_offsets"`
	UsesPattern   *bool  `json:"use_regex"`
	Replacement   string `json:"replacement"`
	PrependScheme string `json:"prepend_scheme"`
	Splits        *bool  `json:"split"`

	First    specialToken                                           `json:"cls"`
	Last     specialToken                                           `json:"sep"`
	Template []struct{ SpecialToken, Sequence struct{ ID string } } `json:"single"`
	Specials map[string]struct{ IDs []int32 }                       `json:"special_tokens"`
}

// steps returns the components that c, which may be nil, is a sequence of.
func (c *component) steps() (steps []component) {
	switch {
	case c == nil:
		return nil
	case c.Type != "Sequence":
		return []component{*c}
	}
	return slices.Concat(c.Normalizers, c.PreTokenizers, c.Processors)
}

// types names the steps, as a message shows them.
func (c *component) types() string {
	var names []string
	for _, step := range c.steps() {
		names = append(names, step.Type)
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ", ")
}

func isFalse(flag *bool) bool { return flag != nil && !*flag }

// A specialToken is an ID, which is written after its text.
type specialToken int32

func (s *specialToken) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{new(string), (*int32)(s)})
}

type model struct {
	Type       string  `json:"type"` // which older files lack
	Vocabulary entries `json:"vocab"`
	Unknown    string  `json:"unk_token"`
	UnknownID  *int32  `json:"unk_id"`
	Inner      string  `json:"continuing_subword_prefix"`
	MaxWordLen int     `json:"max_input_chars_per_word"`

	Merges        []pair  `json:"merges"`
	Suffix        string  `json:"end_of_word_suffix"`
	Dropout       float64 `json:"dropout"`
	ByteFallback  bool    `json:"byte_fallback"`
	IgnoresMerges bool    `json:"ignore_merges"`
}

// entries are written as an object of IDs or, for Unigram, as a list of pieces with scores.
type entries struct {
	ids    map[string]int32
	scores []float64
}

func (e *entries) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, &e.ids)
	}
	e.ids, e.scores = map[string]int32{}, nil
	list := json.NewDecoder(bytes.NewReader(data))
	_, err := list.Token()
	for err == nil && list.More() {
		if len(e.scores) == maxSize {
			return errTooLarge
		}
		var piece string
		var score float64
		err = list.Decode(&[]any{&piece, &score})
		e.ids[piece] = int32(len(e.scores))
		e.scores = append(e.scores, score)
	}
	return err
}

// A pair is written as a list, or in older files as a string with a space.
type pair [2]string

func (p *pair) UnmarshalJSON(data []byte) error {
	var both string
	if json.Unmarshal(data, &both) != nil {
		return json.Unmarshal(data, (*[2]string)(p))
	}
	p[0], p[1], _ = strings.Cut(both, " ")
	return nil
}

var (
	errTooLarge  = fmt.Errorf("the vocabulary is over the limit of %d pieces", maxSize)
	errNoUnknown = errors.New("the vocabulary lacks its piece for unknown text")
)

func unsupported(what, value string) error {
	return fmt.Errorf("the tokenizer asks for %s %.80q, which is not supported: "+
		"use a checkpoint that keeps the tokenizer of BERT, DistilBERT, RoBERTa or XLM-R", what, value)
}
