package series

import (
	"io"
	"math"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/cmd/tagger/internal/plot"
	"github.com/seqtag/seqtag/internal/stochastic"
	"github.com/seqtag/seqtag/models/hmm"
)

// hmmPicture gathers decoded sequences for --plot. Without that flag it
// gathers nothing.
type hmmPicture struct {
	path, timeColumn string

	decoding        plot.Decoding
	states, symbols map[string]int
}

func (p *hmmPicture) flags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name: "plot", Usage: "draw the observations, states and posteriors in `FILE.svg`", TakesFile: true, Destination: &p.path,
		},
		&cli.StringFlag{
			Name: "time-column", Usage: "label the picture's steps from the CSV column `NAME`", Destination: &p.timeColumn,
		},
	}
}

func (p *hmmPicture) draw(w io.Writer) error { return p.decoding.Draw(w) }

// add appends sequence i of o, whose decoded states are path.
func (p *hmmPicture) add(model *hmm.Model, o *observations, i int, path []string) error {
	if p.path == "" || len(path) == 0 {
		return nil
	}
	d, s := &p.decoding, o.sequences[i]
	if d.States == nil {
		p.begin(model.Parameters(), o)
	}
	posterior, err := model.Posterior(s)
	if err != nil {
		return err
	}
	d.Starts = append(d.Starts, len(d.Path))
	d.Posterior = append(d.Posterior, posterior.Gamma()...)
	for _, state := range path {
		d.Path = append(d.Path, p.states[state])
	}
	for _, symbol := range s.Symbols {
		value := math.NaN()
		if symbol != "" {
			value = float64(p.symbols[symbol])
		}
		d.Tracks[0].Values = append(d.Tracks[0].Values, value)
	}
	for _, row := range s.Values {
		for dimension, value := range row {
			d.Tracks[dimension].Values = append(d.Tracks[dimension].Values, value)
		}
	}
	if p.timeColumn == "" {
		return nil
	}
	if o.table == nil {
		return command.Usagef("--time-column is for CSV")
	}
	c, err := o.table.Find(p.timeColumn)
	if err != nil {
		return err
	}
	for _, row := range o.rows[i] {
		d.Times = append(d.Times, o.table.Rows[row][c])
	}
	return nil
}

func (p *hmmPicture) begin(model hmm.Parameters, o *observations) {
	p.states, _ = stochastic.Index("states", model.States, len(model.States))
	p.symbols, _ = stochastic.Index("symbols", model.Symbols, len(model.Symbols)) // nil for numbers
	p.decoding = plot.Decoding{States: model.States, TimeName: p.timeColumn}
	if o.table == nil {
		p.decoding.Tracks = []plot.Track{{Name: "symbol", Symbols: model.Symbols}}
		return
	}
	for _, column := range o.table.Columns {
		p.decoding.Tracks = append(p.decoding.Tracks, plot.Track{Name: column, Symbols: model.Symbols})
	}
}
