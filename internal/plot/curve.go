package plot

import (
	"errors"
	"image/color"
	"io"
	"math"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// LearningCurve draws the training objective by iteration and, unless devScore
// is empty, the score on held-out data below it. Both count from iteration 1.
// A NaN is an iteration that was not measured.
func LearningCurve(w io.Writer, objective, devScore []float64) error {
	if len(objective) == 0 {
		return errors.New("there is no iteration to draw")
	}
	iterations := max(len(objective), len(devScore))
	top := curve("objective", objective, 1, iterations, hue(0))
	// The first iterations of a CRF would flatten all the others.
	if low, high := bounds(objective); low > 0 && high > 30*low {
		top.Y.Scale, top.Y.Tick.Marker = gonum.LogScale{}, gonum.LogTicks{Prec: -1}
		top.Y.Min, top.Y.Max = low/1.2, high*1.2
	}
	if len(devScore) == 0 {
		return render(w, pageWidth, top)
	}
	return render(w, pageWidth, top, curve("dev score", devScore, 1, iterations, hue(2)))
}

// curve charts values against the iterations from first to last.
func curve(name string, values []float64, first, last int, colour color.Color) panel {
	const mostDots = 60
	p := newPanel(190, "iteration", name)
	p.X.Tick.Marker = gonum.TickerFunc(wholeTicks)
	p.X.Min, p.X.Max = float64(first)-0.5, float64(last)+0.5
	low, high := bounds(values)
	span(&p.Y, low, high)
	p.Add(painter(func(c draw.Canvas, x, y func(float64) vg.Length) {
		for _, tick := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
			if !tick.IsMinor() && c.ContainsY(y(tick.Value)) {
				c.StrokeLine2(draw.LineStyle{Color: color.Gray{225}, Width: 0.5}, c.Min.X, y(tick.Value), c.Max.X, y(tick.Value))
			}
		}
		var line []vg.Point
		for i, v := range values {
			if finite(v) {
				line = append(line, vg.Point{X: x(float64(first + i)), Y: y(v)})
			}
		}
		c.StrokeLines(draw.LineStyle{Color: colour, Width: 1.5}, line)
		if len(line) <= mostDots {
			for _, point := range line {
				dot(c, colour, point)
			}
		}
	}))
	return p
}

func dot(c draw.Canvas, colour color.Color, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: colour, Radius: 2, Shape: draw.CircleGlyph{}}, at)
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// bounds returns the least and greatest finite values; low > high if there is none.
func bounds(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if finite(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}
