package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

type inspectRun struct {
	json, templates, segmenter       bool
	top, token                       int
	expand, explain, encoding, stage string
}

func inspectCommand(con *command.Console) *cli.Command {
	var r inspectRun
	return &cli.Command{
		Name:      "inspect",
		Usage:     "show what a model holds, and why it chose a label",
		ArgsUsage: "MODEL",
		Description: command.Describe("MODEL is a file, -, zh or en. A SENTENCE is raw text, or for a model that reads\n"+
			"further columns, tokens with their columns joined by slashes.",
			"tagger inspect pos.model",
			"tagger inspect --templates en > my.template",
			"tagger inspect --expand 'They/PRP knock/VBP' chunk.model",
			"tagger inspect --explain 'They knock at the door' --token 2 en"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "json", Usage: "write JSON", Destination: &r.json},
			&cli.IntFlag{Name: "top", Value: 5, Usage: "list the `N` strongest features of each label", Destination: &r.top},
			&cli.BoolFlag{Name: "templates", Usage: "print only the templates", Destination: &r.templates},
			&cli.BoolFlag{Name: "segmenter", Usage: "look at the segmenter of a model that also tags", Destination: &r.segmenter},
			&cli.StringFlag{Name: "expand", Usage: "show what the templates give for each token of `SENTENCE`",
				Destination: &r.expand},
			&cli.StringFlag{Name: "explain", Usage: "show which features voted for each label in `SENTENCE`, and for its runner-up",
				Destination: &r.explain},
			&cli.IntFlag{Name: "token", Usage: "with --explain, only token `N`, counted from 1",
				DefaultText: "all", Destination: &r.token},
			stageFlag(&r.stage), modelEncodingFlag(&r.encoding),
		},
		Action: func(c *cli.Context) error {
			switch {
			case r.templates && (r.json || r.expand != "" || r.explain != ""), r.expand != "" && r.explain != "":
				return command.Usagef("give one of --templates, --expand and --explain; --templates has no JSON form")
			case r.expand+r.explain != "" && strings.TrimSpace(r.expand+r.explain) == "":
				return command.Usagef("--expand and --explain need a sentence with words in it")
			case r.top < 0 || c.IsSet("token") && (r.token < 1 || r.explain == ""):
				return command.Usagef("--top needs a number from 0, and --token one from 1 together with --explain")
			}
			t, err := openModelArgument(con, c, r.encoding)
			if err == nil {
				t, err = withStage(t, r.stage)
			}
			if err == nil && r.segmenter {
				t, err = t.WithStage("split")
			}
			if err != nil {
				return err
			}
			return con.WriteOutput("", c.Args().Slice(), func(out *command.Output) error { return r.show(out, t) })
		},
	}
}

func (r *inspectRun) show(w io.Writer, t *tagger.Tagger) error {
	switch {
	case r.templates && t.Info().Templates == "":
		return errors.New("this model has no templates: it is an HMM or was imported, or it reads its attributes from the input")
	case r.templates:
		_, err := io.WriteString(w, t.Info().Templates)
		return err
	case r.expand != "":
		return r.showExpansion(w, t)
	case r.explain != "":
		return r.showExplanations(w, t)
	case r.json:
		return writeJSON(w, struct {
			tagger.Info
			Strongest   [][]tagger.Weight `json:"strongest"`
			Transitions [][]*float64      `json:"transitions"`
		}{t.Info(), t.Strongest(r.top), nullIfForbidden(t.Transitions())})
	}
	printInfo(w, t.Info())
	if info := t.Info(); info.Method != tagger.Imported && info.Stage != "lemma" {
		printWeights(w, t, r.top)
	}
	return nil
}

func nullIfForbidden(matrix [][]float64) [][]*float64 {
	rows := make([][]*float64, len(matrix))
	for i, row := range matrix {
		rows[i] = make([]*float64, len(row))
		for j := range row {
			if !math.IsInf(row[j], 0) {
				rows[i][j] = &row[j]
			}
		}
	}
	return rows
}

func printInfo(w io.Writer, info tagger.Info) {
	table(w, func(row func(string, ...any)) {
		printStage(row, &info.StageInfo)
		row("raw text split by\t%s\nknown words\t%d\nlexicon words\t%d", info.Split, info.KnownWords, info.LexiconWords)
		if info.Records {
			row("a line is\tone record")
		}
		if info.GazetteerEntries > 0 {
			row("gazetteer entries\t%d", info.GazetteerEntries)
		}
		if info.ClusterWords > 0 {
			row("cluster words\t%d", info.ClusterWords)
		}
		if len(info.Stages) > 0 {
			row("stages\t%s", listStages(info))
		}
		if info.Segmenter != nil {
			row("")
			printStage(row, info.Segmenter)
		}
	})
	if info.Templates != "" {
		fmt.Fprint(w, "\nTemplates\n", info.Templates)
	}
	if info.Segmenter != nil && info.Segmenter.Templates != "" {
		fmt.Fprint(w, "\nTemplates of the segmenter\n", info.Segmenter.Templates)
	}
}

func listStages(info tagger.Info) string {
	var list []string
	for _, stage := range info.Stages {
		text := stage.Name
		if stage.Name == info.Stage && len(info.Stages) > 1 {
			text += " (shown here)"
		}
		if len(stage.Reads) > 0 {
			text += ", which reads " + strings.Join(stage.Reads, " and ")
		}
		list = append(list, text)
	}
	return strings.Join(list, "; ")
}

func printStage(row func(string, ...any), p *tagger.StageInfo) {
	row("task\t%s\nmethod\t%s\nlabels\t%s\nweights\t%d", p.Task, p.Method, strings.Join(p.Labels, " "), p.Weights)
	if p.Scheme != "" {
		row("scheme\t%s, %s", p.Scheme, map[bool]string{true: "masked", false: "not masked"}[p.Masked])
	}
	if e := p.Encoder; e != nil {
		row("encoder\t%s, layers %v, width %d\nweights of its head\t%d", e.Name, e.Layers, e.Width, e.HeadWeights)
	}
	if p.Tokens > 0 {
		row("trained on\t%d sentences, %d tokens", p.Sentences, p.Tokens)
	}
	switch {
	case p.Method == tagger.HMM:
		row("settings\torder %d, smoothing %g", p.Order, p.Smoothing)
	case p.Trainer != "" && p.WeightSet == "": // lemmas have no such settings
		row("objective\t%.4f at iteration %d (%s)", p.Objective, p.Iterations, p.Stop)
	case p.Trainer != "":
		row("settings\ttrainer %s, l1 %g, l2 %g, min-count %d, weights %s, seed %d",
			p.Trainer, p.L1, p.L2, p.MinCount, p.WeightSet, p.Seed)
		row("objective\t%.4f at iteration %d (%s)", p.Objective, p.Iterations, p.Stop)
	}
}

// mostInMatrix is the most labels whose transitions are printed. JSON has them all.
const mostInMatrix = 128

func printWeights(w io.Writer, t *tagger.Tagger, top int) {
	labels := t.Info().Labels
	table(w, func(row func(string, ...any)) {
		row("\nStrongest features")
		for label, list := range t.Strongest(top) {
			for _, weight := range list {
				row("%s\t%.3f\t%s", labels[label], weight.Weight, weight.Attribute)
			}
		}
		if len(labels) > mostInMatrix {
			return
		}
		row("\nTransitions, from row to column\n\t%s", strings.Join(labels, "\t"))
		for from, scores := range t.Transitions() {
			var cells strings.Builder
			for _, score := range scores {
				fmt.Fprintf(&cells, "\t%.2f", score)
			}
			row("%s%s", labels[from], &cells)
		}
	})
}

// parseSentence makes the tokens that the model sees of a sentence on the command line.
func parseSentence(t *tagger.Tagger, text string) (*corpus.Sentence, error) {
	info, s := t.Info(), new(corpus.Sentence)
	if info.Columns > 1 {
		s.Extra = make([][]string, info.Columns-1)
		for _, token := range strings.Fields(text) {
			for c := len(s.Extra) - 1; c >= 0; c-- {
				slash := strings.LastIndexByte(token, '/')
				if slash < 1 {
					return nil, command.Usagef("the model reads %d columns: join them with slashes in each token, as in knock/VBP",
						info.Columns)
				}
				s.Extra[c] = append(s.Extra[c], token[slash+1:])
				token = token[:slash]
			}
			s.Words = append(s.Words, token)
		}
		return s, nil
	}
	if info.Split == tagger.SplitByCaller {
		t = t.WithTokenizer(tokenize.Fields{})
	}
	return t.Sentence(text)
}

func (r *inspectRun) showExpansion(w io.Writer, t *tagger.Tagger) error {
	s, err := parseSentence(t, r.expand)
	if err != nil {
		return err
	}
	attributes, err := t.Expand(s)
	if err != nil {
		return err
	}
	if r.json {
		return writeJSON(w, map[string]any{"words": s.Words, "attributes": attributes})
	}
	for i, word := range s.Words {
		fmt.Fprintf(w, "%s\n  %s\n", word, strings.Join(attributes[i], "\n  "))
	}
	return nil
}

func (r *inspectRun) showExplanations(w io.Writer, t *tagger.Tagger) error {
	s, err := parseSentence(t, r.explain)
	if err != nil {
		return err
	}
	first, end := 0, s.Len()
	if r.token > 0 {
		first, end = r.token-1, r.token
	}
	var explanations []tagger.Explanation
	for position := first; position < end; position++ {
		e, err := t.Explain(s, position)
		if err != nil {
			return err
		}
		explanations = append(explanations, e)
	}
	if r.json {
		return writeJSON(w, explanations)
	}
	table(w, func(row func(string, ...any)) {
		for i, e := range explanations {
			if i > 0 {
				row("")
			}
			row("%s: %s (%.3f) over %s (%.3f)\n%[2]s\t%[4]s\tattribute",
				e.Word, e.Label, e.Probability, e.RunnerUp, e.RunnerUpProbability)
			for _, v := range e.Votes {
				row("%+.3f\t%+.3f\t%s", v.Label, v.RunnerUp, v.Attribute)
			}
		}
	})
	return nil
}
