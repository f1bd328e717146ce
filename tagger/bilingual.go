package tagger

import (
	"slices"
	"strings"
	"sync"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A Bilingual handles text that may be Chinese, English or both. It gives each
// clause, as [tokenize.AppendClauses] finds them, to the tagger for its language.
// Offsets are those of the whole text. It is safe to share between goroutines.
type Bilingual struct {
	chinese, english func() (*Tagger, error)
	dict             *tokenize.Dictionary
}

// NewBilingual takes a way to load each tagger, such as zh.Load and en.Load. It
// calls each at most once, when that language first appears.
func NewBilingual(chinese, english func() (*Tagger, error)) *Bilingual {
	return &Bilingual{chinese: sync.OnceValues(chinese), english: sync.OnceValues(english)}
}

// WithDict returns a Bilingual that shares b's models and keeps the dictionary's
// words whole, even those that mix the scripts.
func (b *Bilingual) WithDict(d *tokenize.Dictionary) *Bilingual {
	withDict := func(load func() (*Tagger, error)) func() (*Tagger, error) {
		return sync.OnceValues(func() (*Tagger, error) {
			t, err := load()
			if err != nil {
				return nil, err
			}
			return t.WithDict(d), nil
		})
	}
	return &Bilingual{chinese: withDict(b.chinese), english: withDict(b.english), dict: d}
}

// Tag is like [Tagger.Tag].
func (b *Bilingual) Tag(text string) ([]Token, error) { return b.AppendTags(nil, text) }

// AppendTags is like [Tagger.AppendTags].
func (b *Bilingual) AppendTags(dst []Token, text string) ([]Token, error) {
	return b.appendByClause(dst, text, (*Tagger).AppendTags)
}

// Segment is like [Tagger.Segment].
func (b *Bilingual) Segment(text string) ([]Token, error) { return b.AppendWords(nil, text) }

// AppendWords is like [Tagger.AppendWords].
func (b *Bilingual) AppendWords(dst []Token, text string) ([]Token, error) {
	return b.appendByClause(dst, text, (*Tagger).AppendWords)
}

// Entities is like [Tagger.Entities].
func (b *Bilingual) Entities(text string) ([]Token, error) {
	return b.appendByClause(nil, text, func(t *Tagger, dst []Token, clause string) ([]Token, error) {
		entities, err := t.Entities(clause)
		return append(dst, entities...), err
	})
}

// Search is like [Tagger.Search].
func (b *Bilingual) Search(text string) ([]Token, error) { return tokensOf(b.Terms(text)) }

// Terms is like [Tagger.Terms].
func (b *Bilingual) Terms(text string) ([]Term, error) {
	var all []Term
	err := b.eachClause(text, func(t *Tagger, start, end int) error {
		terms, err := t.Terms(text[start:end])
		wordsBefore := 0
		if len(all) > 0 {
			wordsBefore = all[len(all)-1].Position
		}
		for _, term := range terms {
			all = append(all, Term{moved(term.Token, start), wordsBefore + term.Position})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Label is like [Tagger.Label]. The whole sentence goes to the tagger that suits it better.
func (b *Bilingual) Label(s *corpus.Sentence, q Query) (corpus.Tagging, error) {
	text := s.Text
	if text == "" {
		text = strings.Join(s.Words, " ")
	}
	t, err := b.taggerFor(tokenize.IsChinese(text))
	if err != nil {
		return corpus.Tagging{}, err
	}
	return t.Label(s, q)
}

func (b *Bilingual) taggerFor(chinese bool) (*Tagger, error) {
	if chinese {
		return b.chinese()
	}
	return b.english()
}

func (b *Bilingual) appendByClause(dst []Token, text string, split func(*Tagger, []Token, string) ([]Token, error)) ([]Token, error) {
	all := dst
	err := b.eachClause(text, func(t *Tagger, start, end int) (err error) {
		first := len(all)
		all, err = split(t, all, text[start:end])
		moveAll(all[first:], start)
		return err
	})
	if err != nil {
		return dst, err
	}
	return all, nil
}

func (b *Bilingual) eachClause(text string, visit func(t *Tagger, start, end int) error) error {
	if strings.TrimSpace(text) == "" {
		return nil // a blank line loads no model
	}
	var room [8]tokenize.Clause
	clauses := tokenize.AppendClauses(room[:0], text)
	if len(clauses) > 1 && b.dict != nil {
		clauses = aroundWords(clauses, new(dictionary.Matcher).AppendTerms(nil, (*dictionary.Dictionary)(b.dict), text, nil, nil))
	}
	for _, c := range clauses {
		t, err := b.taggerFor(c.Chinese)
		if err != nil {
			return err
		}
		if err := visit(t, c.Start, c.End); err != nil {
			return err
		}
	}
	return nil
}

// aroundWords moves each boundary that lies inside a word to the word's end.
func aroundWords(clauses []tokenize.Clause, words []layer.Span) []tokenize.Clause {
	for i := 1; i < len(clauses); i++ {
		boundary := clauses[i].Start
		for len(words) > 0 && words[0].End <= boundary {
			words = words[1:]
		}
		if len(words) > 0 && words[0].Start < boundary {
			clauses[i-1].End = words[0].End
			clauses[i].Start = words[0].End
		}
	}
	return slices.DeleteFunc(clauses, func(c tokenize.Clause) bool { return c.Start >= c.End })
}

func moved(token Token, by int) Token {
	token.Start += by
	token.End += by
	return token
}

func moveAll(tokens []Token, by int) {
	if by == 0 {
		return
	}
	for i, token := range tokens {
		tokens[i] = moved(token, by)
	}
}
