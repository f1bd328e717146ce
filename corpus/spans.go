package corpus

import (
	"io"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
)

// A markedText is a record that an annotator has finished.
type markedText struct {
	location
	rec         record
	text        string
	annotations []annotation
	offsets     []Offsets
	target      string // Label Studio's name for what was marked
	isPredicted bool   // the annotations are in the form that we write
}

// readSpans reads the whole of a corpus before it gives a text, since only all its
// records together show what the offsets count and which member is the text.
func (r *Reader) readSpans(s *Sentence) error {
	if r.options.Input {
		rec, err := r.nextRecord(s)
		if rec == nil {
			return err
		}
		t := markedText{location: r.record, rec: rec}
		_, err = t.findText("")
		s.Text = t.text
		return err
	}
	if !r.started {
		if err := r.readMarkedTexts(); err != nil {
			return err
		}
	}
	if len(r.texts) == 0 {
		return io.EOF
	}
	t := r.texts[0]
	r.texts = r.texts[1:]
	s.Text, s.Line = t.text, t.line
	return r.takeRanges(s, t.annotations, t.offsets)
}

func (r *Reader) readMarkedTexts() error {
	if label := r.options.Label; label != "" && !isDigits(label) {
		return r.named(option.Errorf("the file marks ranges of text, and has no %s tags; leave out %v", label, option.Named("Label")))
	}
	records := 0
	finished := map[string]bool{}
	for ; ; records++ {
		rec, err := r.nextRecord(new(Sentence))
		if err == io.EOF {
			break
		}
		if err == nil {
			err = r.addMarkedText(markedText{location: r.record, rec: rec}, finished)
		}
		if err != nil {
			return err
		}
	}
	r.leaveOutPredictions()
	if len(r.texts) < records {
		r.warn(r.named(option.Errorf("%d of %d records are left out", records-len(r.texts), records)))
	}
	if len(r.texts) > 0 && r.texts[0].rec.isShortTask() && !slices.ContainsFunc(r.texts, hasRanges) {
		return r.texts[0].errorf("no task of this export has a labelled range, and labels of a whole text are not read")
	}
	if err := r.findTexts(); err != nil {
		return err
	}
	return r.placeRanges()
}

func hasRanges(t markedText) bool { return len(t.annotations) > 0 }

// addMarkedText keeps a record, unless its work was not done or its task is among the finished.
func (r *Reader) addMarkedText(t markedText, finished map[string]bool) (err error) {
	var items []jsonValue
	switch rec, task := t.rec, t.rec.sharedTask(); {
	case rec.isDeclined():
		r.warn(t.errorf("the answer is %q, so the text is left out", rec.text("answer")))
		return nil
	case rec.isTrue("_is_binary"):
		return r.leaveOut(t.errorf("the task answers yes or no to one range, and says nothing of the rest of its text"))
	case rec.isUnfinished():
	case task != "" && finished[task]:
		return r.settle(t.errorf("the task has several annotations"), "the first is used", "keep one")
	case rec.isTask():
		items, err = r.taskResults(&t)
	default:
		finished[task] = true
		items, err = t.listedRanges()
	}
	if err == nil && items == nil && (t.rec.isTask() || t.rec.isUnfinished()) {
		r.warn(t.errorf("the task was skipped or has no annotation, so it is left out"))
		return nil
	}
	for i := 0; i < len(items) && err == nil; i++ {
		err = r.addRange(&t, items[i])
	}
	r.texts = append(r.texts, t)
	return err
}

// leaveOutPredictions drops the texts that have only our own "entities", in a file whose
// other texts show that those stand beside the annotation.
func (r *Reader) leaveOutPredictions() {
	hasBoth := func(t markedText) bool {
		return !t.isPredicted && t.rec["entities"] != nil && hasRanges(t) && t.rec.hasPredictions()
	}
	if !slices.ContainsFunc(r.texts, hasBoth) {
		return
	}
	r.texts = slices.DeleteFunc(r.texts, func(t markedText) bool {
		if t.isPredicted {
			r.warn(t.errorf("the text has predictions but no annotation, so it is left out"))
		}
		return t.isPredicted
	})
}

// findTexts starts with the records whose ranges show which member is the text.
func (r *Reader) findTexts() (err error) {
	shown := ""
	for _, marked := range []bool{true, false} {
		for i := 0; i < len(r.texts) && err == nil; i++ {
			if hasRanges(r.texts[i]) == marked {
				shown, err = r.texts[i].findText(shown)
			}
		}
	}
	r.texts = slices.DeleteFunc(r.texts, func(t markedText) bool { return !hasRanges(t) && strings.TrimSpace(t.text) == "" })
	return err
}

// placeRanges turns the ranges into bytes: by their quotes, or else all in one counting.
func (r *Reader) placeRanges() error {
	countings, _ := countingsNamed(r.options.InputOffsets)
	likeliest := slices.Concat(countings[:1], allCountings)
	var unquoted []annotation
	for i, t := range r.texts {
		if slices.ContainsFunc(t.annotations, lacksQuote) {
			unquoted = append(unquoted, t.annotations...)
			continue
		}
		p := firstFit(t.annotations, likeliest)
		if p.misfit != nil {
			return p.misfit
		}
		r.texts[i].offsets, likeliest[0] = p.offsets, p.counting
	}
	offsets, err := bestFit(unquoted, countings)
	if err != nil {
		return err
	}
	// A cut word is how a text shows that it was changed after it was annotated.
	for i, a := range unquoted {
		if o := offsets[i]; lacksQuote(a) && (cutsWord(a.text, o.Start) || cutsWord(a.text, o.End)) {
			r.warn(a.errorf("%v, %.60q, cuts a word; it is kept, but check that the text is the one that was annotated",
				a, a.text[o.Start:o.End]))
			break
		}
	}
	for i, t := range r.texts {
		if n := len(t.annotations); t.offsets == nil {
			r.texts[i].offsets, offsets = offsets[:n], offsets[n:]
		}
	}
	return nil
}
