// Package plot draws the command's SVG pictures. It links gonum/plot and its
// fonts, so no library package may import it.
package plot

import (
	"bytes"
	"image/color"
	"io"
	"math"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	pageWidth vg.Length = 720
	margin    vg.Length = 10
)

// A panel is one chart of a picture.
type panel struct {
	*gonum.Plot
	height vg.Length
}

func newPanel(height vg.Length, xLabel, yLabel string) panel {
	p := gonum.New()
	p.Title.TextStyle = restyle(p.Title.TextStyle, 12)
	p.X.Label.Text, p.Y.Label.Text = display(xLabel), display(yLabel)
	for _, axis := range []*gonum.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle = restyle(axis.Label.TextStyle, 10)
		axis.Label.Padding = 4
		axis.Tick.Label = restyle(axis.Tick.Label, 9)
		axis.Tick.Length = 4
		axis.Tick.Marker = gonum.TickerFunc(numberTicks)
	}
	return panel{p, height}
}

// render stacks the panels, with their data areas aligned on the left.
func render(w io.Writer, width vg.Length, panels ...panel) error {
	height := margin
	for _, p := range panels {
		height += p.height + margin
	}
	svg := vgsvg.New(width, height)
	page := draw.New(svg)
	fill(page, color.White, page.Min, page.Max)

	areas := make([]draw.Canvas, len(panels))
	indents := make([]vg.Length, len(panels))
	var widest vg.Length
	top := margin
	for i, p := range panels {
		areas[i] = draw.Crop(page, margin, -2*margin, height-top-p.height, -top)
		indents[i] = p.DataCanvas(areas[i]).Min.X
		widest = max(widest, indents[i])
		top += p.height + margin
	}
	for i, p := range panels {
		p.Draw(draw.Crop(areas[i], widest-indents[i], 0, 0, 0))
	}

	var out bytes.Buffer
	if _, err := svg.WriteTo(&out); err != nil {
		return err
	}
	// Few computers have Liberation Sans; Arial has the same widths.
	const family = `style="font-family:Liberation Sans`
	_, err := w.Write(bytes.ReplaceAll(out.Bytes(), []byte(family), []byte(family+",Arial,sans-serif")))
	return err
}

// A painter draws in data coordinates, which x and y turn into the canvas's.
type painter func(c draw.Canvas, x, y func(float64) vg.Length)

// Plot implements gonum's Plotter.
func (paint painter) Plot(c draw.Canvas, p *gonum.Plot) {
	x, y := p.Transforms(&c)
	paint(c, x, y)
}

func fill(c draw.Canvas, colour color.Color, from, to vg.Point) {
	c.SetColor(colour)
	c.Fill(vg.Rectangle{Min: from, Max: to}.Path())
}

// hue returns the i-th colour of a palette. The first seven are Okabe and
// Ito's, which colour-blind readers can tell apart.
func hue(i int) color.RGBA {
	palette := [...]color.RGBA{
		{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
		{86, 180, 233, 255}, {213, 94, 0, 255}, {240, 228, 66, 255},
	}
	if i < len(palette) {
		return palette[i]
	}
	const goldenAngle = 2.39996
	channel := func(phase float64) uint8 { return uint8(130 + 90*math.Cos(float64(i)*goldenAngle+phase)) }
	return color.RGBA{channel(0), channel(2 * math.Pi / 3), channel(4 * math.Pi / 3), 255}
}

// tint mixes a share of c with white.
func tint(c color.RGBA, share float64) color.RGBA {
	mix := func(v uint8) uint8 { return uint8(255 - share*float64(255-v)) }
	return color.RGBA{mix(c.R), mix(c.G), mix(c.B), 255}
}
