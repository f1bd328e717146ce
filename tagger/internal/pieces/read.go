package pieces

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
)

// maxFileBytes is several times the largest tokenizer of a supported encoder.
const maxFileBytes = 64 << 20

// Read reads the tokenizer of a checkpoint, from tokenizer.json or else vocab.txt.
func Read(checkpoint fs.FS) (*Tokenizer, error) {
	var c configuration
	if err := readJSON(checkpoint, "tokenizer_config.json", &c); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var d description
	name := "tokenizer.json"
	err := readJSON(checkpoint, name, &d)
	if errors.Is(err, fs.ErrNotExist) {
		name = "vocab.txt"
		d, err = describeWordList(checkpoint, &c)
	}
	if err != nil {
		return nil, err
	}
	t, err := d.tokenizer(&c)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func readFile(checkpoint fs.FS, name string) ([]byte, error) {
	f, err := checkpoint.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MB", name, maxFileBytes>>20)
	}
	return []byte(strings.TrimPrefix(string(data), "\uFEFF")), err
}

func readJSON(checkpoint fs.FS, name string, value any) error {
	data, err := readFile(checkpoint, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", name, err)
	}
	return nil
}

// A configuration is tokenizer_config.json. In transformers, what it states holds over tokenizer.json.
type configuration struct {
	Class        string                `json:"tokenizer_class"`
	Lowers       *bool                 `json:"do_lower_case"`
	StripAccents *bool                 `json:"strip_accents"`
	IsolatesHan  *bool                 `json:"tokenize_chinese_chars"`
	SplitsWords  *bool                 `json:"do_basic_tokenize"`
	NeverSplit   []string              `json:"never_split"`
	Added        map[string]addedToken `json:"added_tokens_decoder"`
	First        tokenName             `json:"cls_token"`
	Last         tokenName             `json:"sep_token"`
	Unknown      tokenName             `json:"unk_token"`
}

// A tokenName is written as a string, or as an addedToken.
type tokenName string

func (n *tokenName) UnmarshalJSON(data []byte) error {
	var token addedToken
	if json.Unmarshal(data, &token) != nil {
		return json.Unmarshal(data, (*string)(n))
	}
	*n = tokenName(token.Content)
	return nil
}

// describeWordList returns the tokenizer.json that transformers makes of a vocab.txt.
func describeWordList(checkpoint fs.FS, c *configuration) (d description, err error) {
	data, err := readFile(checkpoint, "vocab.txt")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return d, errors.New("there is no tokenizer.json and no vocab.txt: in Python, AutoTokenizer's save_pretrained writes one")
	case err != nil:
		return d, err
	case !slices.Contains([]string{"", "BertTokenizer", "DistilBertTokenizer"}, strings.TrimSuffix(c.Class, "Fast")):
		return d, unsupported("tokenizer_class", c.Class)
	case c.SplitsWords != nil && !*c.SplitsWords:
		return d, unsupported("do_basic_tokenize", "false")
	case len(c.NeverSplit) > 0:
		return d, unsupported("never_split", c.NeverSplit[0])
	}
	ids, id := map[string]int32{}, int32(0)
	for line := range strings.Lines(string(data)) {
		ids[strings.TrimRight(line, "\r\n")] = id
		if id++; id > maxSize {
			return d, errTooLarge
		}
	}
	var added map[string]int32
	if err := readJSON(checkpoint, "added_tokens.json", &added); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return d, err
	}
	for content := range added {
		if _, listed := ids[content]; !listed {
			d.Added = append(d.Added, addedToken{Content: content})
		}
	}
	for _, token := range c.Added {
		d.Added = append(d.Added, token)
	}
	idOf := func(name tokenName) specialToken {
		id, listed := ids[string(name)]
		if !listed {
			err = fmt.Errorf("vocab.txt lacks the piece %.40q", name)
		}
		return specialToken(id)
	}
	d.Normalizer = &component{Type: "BertNormalizer", Cleans: true, IsolatesHan: true, Lowers: true}
	d.PreTokenizer = &component{Type: "BertPreTokenizer"}
	d.PostProcessor = &component{Type: "BertProcessing", First: idOf(cmp.Or(c.First, "[CLS]")), Last: idOf(cmp.Or(c.Last, "[SEP]"))}
	d.Model = model{Type: "WordPiece", Vocabulary: entries{ids: ids}, Unknown: string(cmp.Or(c.Unknown, "[UNK]")), Inner: "##", MaxWordLen: 100}
	return d, err
}
