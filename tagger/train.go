package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/models/crf"
)

// Train learns all that the sentences show. From Chinese words with tags it
// makes one model that both segments and tags.
//
// When ctx ends, Train returns ctx's error together with the best model so far,
// which is nil if no iteration had finished.
func Train(ctx context.Context, sentences []corpus.Sentence, o Options) (*Tagger, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	sentences, err := usable(sentences)
	if err != nil {
		return nil, err
	}
	if len(sentences) == 0 {
		return nil, errors.New("the corpus has no sentences")
	}
	if o.Dev, err = usable(o.Dev); err != nil {
		return nil, err
	}
	w := surveyWriting(wordsOf(sentences))
	m := &model{split: w.split(), lexicon: o.Lexicon}
	if o.Init != nil {
		if o.Init.lexicon != nil && o.Lexicon != nil && o.Init.lexicon.Encode() != o.Lexicon.Encode() {
			return nil, errors.New("the initial model has a lexicon of its own, which its weights depend on: give no other")
		}
		m = &model{split: o.Init.split, tags: o.Init.tags, segmenter: o.Init.segmenter, lexicon: cmp.Or(o.Init.lexicon, o.Lexicon), vocabulary: o.Init.vocabulary}
		o.Lexicon, w.characters = m.lexicon, m.split == SplitCharacters
	}
	segments, tags, err := o.tasks(sentences, w)
	if err != nil {
		return nil, err
	}
	if !tags && marksWords(sentences) {
		sentences, o.Dev, w.characters = joinCharacters(sentences), joinCharacters(o.Dev), false
	}

	usesLexicon := o.Templates == "" && sentences[0].Attributes == nil || segments && tags || needsLexicon(o.Templates)
	if m.lexicon == nil && o.ChineseLexicon != nil && w.han && usesLexicon && o.method() == CRF && o.Init == nil {
		if m.lexicon, err = o.ChineseLexicon(); err != nil {
			return nil, err
		}
		o.Lexicon = m.lexicon
	}

	// Both jobs are checked before either runs, so that a fault shows at once.
	var jobs []*job
	if segments {
		jobs = append(jobs, segmentJob(sentences, o, tags, m.segmenter))
	}
	if tags {
		jobs = append(jobs, &job{Options: o, sentences: sentences, writing: w, base: m.tags, part: Part{Task: TaskTag, Label: o.Label}})
	}
	for _, j := range jobs {
		if err := j.prepare(); err != nil {
			return nil, err
		}
	}
	m.addVocabulary(sentences)
	return m.run(ctx, jobs)
}

// needsLexicon leaves a fault in the templates for the job to report.
func needsLexicon(templates string) bool {
	compiled, err := features.Parse(templates, "")
	return err == nil && compiled.NeedsLexicon()
}

func (m *model) run(ctx context.Context, jobs []*job) (*Tagger, error) {
	var trained *Tagger
	for i, j := range jobs {
		l, err := j.run(ctx)
		if ctx.Err() == nil && err != nil {
			return nil, err
		}
		if jobs[i] = nil; l != nil {
			if l.Task == TaskSegment {
				m.segmenter, m.split = l, SplitSegmenter
			} else {
				m.tags = l
			}
			trained = newTagger(m)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return trained, ctx.Err()
}

// usable checks the shape of each sentence and leaves out the empty ones.
func usable(sentences []corpus.Sentence) ([]corpus.Sentence, error) {
	for i := range sentences {
		s := &sentences[i]
		var problem string
		switch {
		case s.Labels != nil && len(s.Labels) != s.Len():
			problem = fmt.Sprintf("has %d words but %d labels", s.Len(), len(s.Labels))
		case slices.Contains(s.Words, "") || slices.Contains(s.Labels, ""):
			problem = "has an empty word or label"
		case !(s.Weight >= 0 && s.Weight <= crf.MaxWeight):
			problem = fmt.Sprintf("has a weight that is negative or above %g", crf.MaxWeight)
		default:
			continue
		}
		return nil, located(s, 0, fmt.Errorf("sentence %d %s", i+1, problem))
	}
	if empty := func(s corpus.Sentence) bool { return s.Len() == 0 }; slices.ContainsFunc(sentences, empty) {
		sentences = slices.DeleteFunc(slices.Clone(sentences), empty)
	}
	return sentences, nil
}

// tasks decides what to learn.
func (o *Options) tasks(sentences []corpus.Sentence, w writing) (segments, tags bool, err error) {
	labelled := slices.ContainsFunc(sentences, func(s corpus.Sentence) bool { return s.Labels != nil })
	first := &sentences[0]
	switch {
	case o.Task == TaskSegment && first.Attributes != nil:
		return false, false, located(first, 0, errors.New("a corpus of attributes shows no words to learn segmenting from"))
	case o.Task == TaskSegment && w.characters && labelled && !marksWords(sentences):
		return false, false, located(first, 0, errors.New("the corpus has a character for each token, and its labels are not B, M, E and S, so it shows no words"))
	case o.Task == TaskSegment:
		return true, false, nil
	case !labelled && (o.Task == TaskTag || !w.unspaced):
		return false, false, located(first, 0, errors.New("the corpus has words but no labels to learn: check its format, or ask for the task segment"))
	case !labelled:
		return true, false, nil
	}
	// A few sentences can adapt a segmenter, but would make a poor new one.
	adapts := o.Init == nil || o.Init.segmenter != nil
	return o.Task == "" && w.unspaced && !w.characters && first.Attributes == nil && adapts, true, nil
}

func (m *model) addVocabulary(sentences []corpus.Sentence) {
	words := map[string]struct{}{}
	for _, word := range m.vocabulary {
		words[word] = struct{}{}
	}
	for word := range wordsOf(sentences) {
		words[word] = struct{}{}
	}
	if sentences[0].Format != corpus.CRFsuite {
		m.vocabulary = slices.Sorted(maps.Keys(words))
	}
}
