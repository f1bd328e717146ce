package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/seqtag/seqtag/cmd/tagger/internal/plot"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/tagger"
)

// progress shows training: a bar on a terminal, and plain lines elsewhere.
type progress struct {
	w       io.Writer
	columns int // of the terminal; 0 when it is none
	shown   int // the length of the bar now on the screen

	fetched string // what was last said of a download
	tenth   int    // of a long job, that was last logged

	objectives, devScores []float64 // of the last task
}

func newProgress(w io.Writer, quiet bool) *progress {
	if quiet {
		return &progress{w: io.Discard}
	}
	p := &progress{w: w}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		columns, _, _ := term.GetSize(int(f.Fd()))
		p.columns = cmp.Or(columns, 80)
	}
	return p
}

// asFlags rewords the options that training's log names.
var asFlags = strings.NewReplacer(
	option.Set("Reads", "none").String(), "--reads none",
	option.Named("Stage").String(), "--stage",
)

func (p *progress) log(line string) {
	p.clear()
	fmt.Fprintln(p.w, asFlags.Replace(line))
}

func (p *progress) clear() {
	if p.shown > 0 {
		fmt.Fprint(p.w, "\r", strings.Repeat(" ", p.shown), "\r")
		p.shown = 0
	}
}

// describe logs the format and the counts of each file.
func (p *progress) describe(role string, sentences []corpus.Sentence, o corpus.Options) {
	first, tokens := 0, 0
	for i := range sentences {
		s := &sentences[i]
		tokens += s.Len()
		if i+1 < len(sentences) && sentences[i+1].File == s.File {
			continue
		}
		column := labelIn(o, s.Format)
		label := map[corpus.Format]string{
			corpus.CoNLLU:  ", label " + cmp.Or(column, "upos"),
			corpus.Columns: ", label column " + cmp.Or(column, "last"),
		}
		p.log(fmt.Sprintf("%s: %s: format %s%s, %d sentences, %d tokens", role, s.File, s.Format, label[s.Format], i+1-first, tokens))
		first, tokens = i+1, 0
	}
}

func (p *progress) step(s tagger.Progress) {
	if s.Iteration == 1 {
		p.objectives, p.devScores = nil, nil
	}
	p.objectives = append(p.objectives, s.Objective)
	if !math.IsNaN(s.DevScore) {
		p.devScores = append(p.devScores, 100*s.DevScore)
	}
	p.bar(s)
	if p.columns == 0 {
		p.log(status(s))
	}
}

// bar draws on a terminal, and does nothing elsewhere.
func (p *progress) bar(s tagger.Progress) {
	p.draw(s.Done, status(s))
}

// download shows a file coming.
func (p *progress) download(file string, done, size int64) {
	const megabyte = 1e6
	share, text := 0.0, fmt.Sprintf("fetching %s  %d MB", file, done/megabyte)
	if size > 0 {
		share, text = float64(done)/float64(size), fmt.Sprintf("%s of %d", text, size/megabyte)
	}
	if done < megabyte || text == p.fetched {
		return
	}
	p.fetched = text
	p.advance(share, text)
}

// prepare shows the work that comes before the first iteration.
func (p *progress) prepare(work string, done float64) {
	p.advance(done, fmt.Sprintf("%s  %.0f%%", work, 100*done))
}

// advance draws a bar. Off a terminal, each tenth gets a line.
func (p *progress) advance(share float64, text string) {
	p.draw(share, text)
	if tenth := int(10 * share); p.columns == 0 && tenth != p.tenth {
		p.tenth = tenth
		p.log(text)
	}
}

func (p *progress) draw(done float64, text string) {
	const width = 16
	if p.columns == 0 {
		return
	}
	line := fmt.Sprintf("[%-*s] %s", width, strings.Repeat("=", int(done*width)), text)
	line = line[:min(len(line), p.columns-1)]
	fmt.Fprintf(p.w, "\r%-*s", p.shown, line)
	p.shown = max(p.shown, len(line))
}

func status(s tagger.Progress) string {
	line := fmt.Sprintf("iteration %d  objective %.4f", s.Iteration, s.Objective)
	if s.Stochastic {
		line = fmt.Sprintf("pass %d  objective about %.0f", s.Iteration, s.Objective)
	}
	if !math.IsNaN(s.DevScore) {
		line += fmt.Sprintf("  dev %.2f", 100*s.DevScore)
	}
	return line + fmt.Sprintf("  %.2fs", s.Elapsed.Seconds())
}

func (p *progress) drawCurve(w io.Writer) error {
	return plot.LearningCurve(w, p.objectives, p.devScores)
}
