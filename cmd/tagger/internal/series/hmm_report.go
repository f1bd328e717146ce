package series

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/seqtag/seqtag/models/hmm"
)

// describeData shows how the input was read, since numbers would also pass for symbols.
func (f *hmmFitter) describeData(w io.Writer) {
	var sequences, steps, known, missing int
	var slashed string
	for _, s := range f.sequences {
		sequences += min(s.Len(), 1)
		steps += s.Len()
		for _, symbol := range s.Symbols {
			if symbol == "" {
				missing++
			} else if slashed == "" && strings.LastIndexByte(symbol, '/') > 0 {
				slashed = symbol
			}
		}
		for _, state := range s.States {
			if state != "" {
				known++
			}
		}
	}
	counts := fmt.Sprintf("sequences %d, steps %d, known states %d", sequences, steps, known)
	switch {
	case f.options.Columns != nil && f.input.series.Categories:
		fmt.Fprintf(w, "categories in %q: %s, missing %d\n", f.options.Columns[0], counts, missing)
	case f.options.Columns != nil:
		fmt.Fprintf(w, "numbers in %q: %s\n", f.options.Columns, counts)
	default:
		fmt.Fprintln(w, "symbols:", counts)
		if slashed != "" && known == 0 && f.input.format == "" && f.options.Init == nil {
			fmt.Fprintf(w, "warning: %q is read as one symbol; if a state follows the slash, pass --format slash\n", slashed)
		}
		if steps == sequences && steps > 1 {
			fmt.Fprintln(w, noTransitions)
		}
	}
}

const noTransitions = "warning: no line has a second symbol, so no transition is seen; " +
	"put a sequence on each line, or read CSV with --column"

// hmmProgress prints a line every few seconds, so a quick fit prints none.
func hmmProgress(w io.Writer) func(hmm.Progress) {
	printed := time.Now()
	return func(p hmm.Progress) {
		if time.Since(printed) >= 3*time.Second {
			printed = time.Now()
			fmt.Fprintf(w, "%d states, start %d of %d, iteration %d: log-likelihood %.4f\n",
				p.States, p.Restart, p.Restarts, p.Iteration, p.LogLikelihood)
		}
	}
}

func printHMMReport(w io.Writer, r *hmm.Report) {
	switch iterations := len(r.LogLikelihoods) - 1; r.Stop {
	case hmm.Counted:
		fmt.Fprintln(w, "counted: every state is known")
	case hmm.Converged:
		fmt.Fprintf(w, "converged at iteration %d\n", iterations)
	case hmm.IterationLimit:
		fmt.Fprintf(w, "stopped at the iteration limit of %d, with the fit still changing; raise --iterations to go on\n",
			iterations)
	}
	fmt.Fprintf(w, "log-likelihood %.4f", r.LogLikelihood)
	if len(r.Restarts) > 1 {
		fmt.Fprintf(w, " (best of %d starts; the worst gave %.4f)", len(r.Restarts), slices.Min(r.Restarts))
	}
	fmt.Fprintf(w, "\nAIC %.2f, BIC %.2f (%d free parameters, %d observations)\n", r.AIC, r.BIC, r.FreeParameters, r.Observations)
	if len(r.Floored) > 0 {
		fmt.Fprintf(w, "the variance of %q is at the floor; try fewer states, or lower --variance-floor\n", r.Floored)
	}
}

func printComparison(w io.Writer, fits []hmm.Candidate, best int) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "states\temissions\tparameters\tlog-likelihood\tAIC\tBIC\t")
	for i, fit := range fits {
		r, notes := fit.Report, ""
		if i == best {
			notes += "  kept"
		}
		if r.Stop == hmm.IterationLimit {
			notes += "  (still changing)"
		}
		if len(r.Floored) > 0 {
			notes += "  (at the variance floor)"
		}
		fmt.Fprintf(table, "%d\t%s\t%d\t%.4f\t%.2f\t%.2f\t%s\n",
			fit.States, cmp.Or(fit.Covariance.String(), "discrete"), r.FreeParameters, r.LogLikelihood, r.AIC, r.BIC, notes)
	}
	table.Flush()
	if slices.ContainsFunc(fits, func(fit hmm.Candidate) bool { return fit.Report.BIC < fits[best].Report.BIC }) {
		fmt.Fprintln(w, "a lower BIC does not count where the variance floor holds up a state of a few steps")
	}
	if most := fits[len(fits)-1].States; fits[best].States == most && fits[0].States < most {
		fmt.Fprintln(w, "the best is the last of the range, so more states may fit better")
	}
}
