package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/seqtag/seqtag/tagger/eval"
)

// table aligns the tab-separated cells that rows prints.
func table(w io.Writer, rows func(row func(format string, args ...any))) {
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	rows(func(format string, args ...any) { fmt.Fprintf(aligned, format+"\n", args...) })
	aligned.Flush()
}

func share(a *eval.Accuracy) string {
	if a.Total == 0 {
		return "none"
	}
	return fmt.Sprintf("%.2f\t(%d of %d)", 100*a.Accuracy, a.Correct, a.Total)
}

func accuracy(r eval.LabelReport) string {
	return share(&eval.Accuracy{Total: r.Tokens, Correct: r.Correct, Accuracy: r.Accuracy})
}

func f1(s eval.Score) string {
	return fmt.Sprintf("%.2f\t(precision %.2f, recall %.2f; %d gold, %d predicted)",
		100*s.F1, 100*s.Precision, 100*s.Recall, s.Gold, s.Predicted)
}

func printLabels(w io.Writer, r eval.LabelReport) {
	table(w, func(row func(string, ...any)) {
		row("accuracy\t%s", accuracy(r))
		if r.Known != nil {
			row("known words\t%s\nunknown words\t%s", share(r.Known), share(r.Unknown))
		}
		if r.Records != nil {
			row("whole records\t%s", share(r.Records))
		}
		if r.Spans != nil {
			row("span F1\t%s", f1(r.Spans.Score))
		}
		if r.StrictSpans != nil {
			row("strict span F1\t%s", f1(r.StrictSpans.Score))
		}
	})
	if r.Spans != nil && len(r.Spans.Types) > 1 {
		printScores(w, "span", r.Spans.Types)
	}
	if r.Labels != nil {
		printScores(w, "label", r.Labels)
	}
	if len(r.Confusions) > 0 {
		table(w, func(row func(string, ...any)) {
			row("\ngold\tpredicted\tcount")
			for _, c := range r.Confusions[:min(len(r.Confusions), 10)] {
				row("%s\t%s\t%d", c.Gold, c.Predicted, c.Count)
			}
		})
	}
}

func printScores(w io.Writer, kind string, scores []eval.NamedScore) {
	table(w, func(row func(string, ...any)) {
		row("\n%s\tprecision\trecall\tF1\tgold", kind)
		for _, s := range scores {
			row("%s\t%.2f\t%.2f\t%.2f\t%d", s.Name, 100*s.Precision, 100*s.Recall, 100*s.F1, s.Gold)
		}
	})
}

func printWords(w io.Writer, r eval.WordReport) {
	table(w, func(row func(string, ...any)) {
		row("word F1\t%s", f1(r.Words))
		if r.Tagged != nil {
			row("tag F1\t%s", f1(*r.Tagged))
		}
		if r.Known != nil {
			row("known word recall\t%s\nunseen word recall\t%s", share(r.Known), share(r.Unknown))
		}
	})
}
