package keywords

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// AppendJSON appends the line that the command writes for a text or a record: its text,
// its keywords, and the record's other members.
func (e *Extractor) AppendJSON(ctx context.Context, dst []byte, s *corpus.Sentence) ([]byte, error) {
	text := textOf(s)
	keywords, err := e.Extract(ctx, text)
	if err != nil {
		return dst, err
	}
	value, err := json.Marshal(keywords)
	if err != nil {
		return dst, err
	}
	return s.AppendRecord(dst, text, "keywords", value)
}

// AddSentence is like Add, for what a [corpus.Reader] gives.
func (c *Counter) AddSentence(ctx context.Context, s *corpus.Sentence) error {
	return c.Add(ctx, textOf(s))
}

// textOf joins words as their language writes them, if a sentence has no text.
func textOf(s *corpus.Sentence) string {
	if s.Text != "" {
		return s.Text
	}
	text, _ := s.Placed(func() bool { return !tokenize.IsChinese(strings.Join(s.Words, " ")) })
	return text
}
