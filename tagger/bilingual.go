package tagger

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A Bilingual handles text that may be Chinese, English or both. It gives each
// clause, as [tokenize.AppendClauses] finds them, to the tagger for its language, and
// a sentence that is already split to the one that suits it better. Offsets are
// those of the whole text. It is safe to share between goroutines.
type Bilingual struct{ model }

type languages struct {
	chinese, english func() (*Tagger, error)
	dict             *dictionary.Dictionary
	staged           bool // a stage was named, so both are loaded
	isOne            bool // the two are one tagger
}

// NewBilingual takes a way to load each tagger, such as zh.Load and en.Load. It
// calls each at most once, when that language first appears.
func NewBilingual(chinese, english func() (*Tagger, error)) *Bilingual {
	return &Bilingual{model{languages: &languages{chinese: sync.OnceValues(chinese), english: sync.OnceValues(english)}}}
}

// WithDict is like [Tagger.WithDict]. It keeps whole even the words that mix the scripts.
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
	l := *b.languages
	l.chinese, l.english = withDict(l.chinese), withDict(l.english)
	l.dict = l.dict.With((*dictionary.Dictionary)(d))
	return &Bilingual{model{languages: &l, entities: b.entities}}
}

// WithStage is like [Tagger.WithStage], and loads both taggers. If only one of them
// has the stage, that one labels all of a text, though Chinese keeps its own words for lemmas.
func (b *Bilingual) WithStage(name string) (*Bilingual, error) {
	l, err := b.languages.withStage(name)
	if err != nil {
		return nil, err
	}
	return &Bilingual{model{languages: l, entities: b.entities}}, nil
}

func (l *languages) withStage(name string) (*languages, error) {
	chinese, chineseErr := l.chinese()
	english, englishErr := l.english()
	if err := cmp.Or(chineseErr, englishErr); err != nil {
		return nil, err
	}
	words := chinese
	chinese, _ = chinese.WithStage(name)
	english, err := english.WithStage(name)
	if chinese == nil && english != nil && english.pipeline.Main.Kind.Traits().Spells {
		chinese = english.WithSegmenter(words) // no English edit fits a Chinese word, which is its own lemma
	}
	if chinese == nil && english == nil {
		return nil, err
	}
	staged := NewBilingual(cmp.Or(chinese, english).loaded, cmp.Or(english, chinese).loaded).languages
	staged.dict = l.dict
	staged.staged = true
	staged.isOne = chinese == nil || english == nil
	return staged, nil
}

func (t *Tagger) loaded() (*Tagger, error) { return t, nil }

// For returns the tagger that suits a text better.
func (b *Bilingual) For(text string) (*Tagger, error) {
	t, err := b.languages.tagger(tokenize.IsChinese(text))
	if err != nil || b.entities.isDefault() {
		return t, err
	}
	chosen := *t
	chosen.entities = b.entities
	return &chosen, nil
}

func (l *languages) tagger(chinese bool) (*Tagger, error) {
	if chinese {
		return l.chinese()
	}
	return l.english()
}

func (l *languages) pipeline(chinese bool) (*stage.Pipeline, error) {
	t, err := l.tagger(chinese)
	if err != nil {
		return nil, err
	}
	return t.pipeline, nil
}

// pipelineFor returns the one that suits all of a sentence.
func (m *model) pipelineFor(s *corpus.Sentence) (*stage.Pipeline, error) {
	if m.pipeline != nil {
		return m.pipeline, nil
	}
	return m.languages.pipeline(tokenize.IsChinese(textOf(s)))
}

func textOf(s *corpus.Sentence) string {
	if s.Text != "" {
		return s.Text
	}
	return strings.Join(s.Words, " ")
}

// appendClauses moves each boundary that lies inside a word of the dictionary to the word's end.
func (l *languages) appendClauses(dst []tokenize.Clause, text string) []tokenize.Clause {
	if l.isOne {
		return append(dst, tokenize.Clause{End: len(text)})
	}
	clauses := tokenize.AppendClauses(dst, text)
	var words []layer.Span
	if len(clauses) > 1 && l.dict != nil {
		words = new(dictionary.Matcher).AppendTerms(nil, l.dict, text, nil, nil)
	}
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
