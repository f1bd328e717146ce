package crf

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/seqtag/seqtag/internal/vec"
)

// history is the number of past steps that L-BFGS remembers.
const history = 6

// A director gives L-BFGS directions, as optimize.LBFGS does. It runs the
// two-loop recursion on inner products alone, so the vectors are read twice a
// step, on all workers, and it keeps them in float32.
type director struct {
	objective   *objective
	x, gradient []float64 // at the last step
	s, y        [history][]float32
	order       []int                     // of the steps in use, oldest first
	sy, yy      [history][history]float64 // s[i]·y[j] for i no later than j, and y[i]·y[j]
	byBlock     []products
}

// products are those of each s and y with the newest y and with the slope v.
type products struct{ sy, yy, sv, yv [history]float64 }

// InitDirection implements optimize.NextDirectioner.
func (d *director) InitDirection(loc *optimize.Location, dir []float64) (step float64) {
	return d.first(loc, loc.Gradient, dir)
}

// NextDirection implements optimize.NextDirectioner.
func (d *director) NextDirection(loc *optimize.Location, dir []float64) (step float64) {
	return d.next(loc, loc.Gradient, dir)
}

// first forgets the past steps and goes down the slope.
func (d *director) first(loc *optimize.Location, slope, dir []float64) (step float64) {
	d.x, d.gradient, d.order = append(d.x[:0], loc.X...), append(d.gradient[:0], loc.Gradient...), nil
	floats.ScaleTo(dir, -1, slope)
	return 1 / floats.Norm(slope, 2)
}

// next learns from the step to loc and sets dir to −H·slope.
func (d *director) next(loc *optimize.Location, slope, dir []float64) (step float64) {
	p := d.record(loc, slope)
	newest := d.order[len(d.order)-1]
	gamma := d.sy[newest][newest] / d.yy[newest][newest]
	if !(gamma > 0) || math.IsInf(gamma, 1) {
		return d.first(loc, slope, dir)
	}

	// H·v = γ·(v − Σ a[i]·y[i]) + Σ c[i]·s[i]
	var a, c [history]float64
	for k := len(d.order) - 1; k >= 0; k-- {
		i := d.order[k]
		total := p.sv[i]
		for _, j := range d.order[k+1:] {
			total -= a[j] * d.sy[i][j]
		}
		a[i] = total / d.sy[i][i]
	}
	for k, i := range d.order {
		total := gamma * p.yv[i]
		for _, j := range d.order {
			total -= gamma * a[j] * d.yy[i][j]
		}
		for _, j := range d.order[:k] {
			total += c[j] * d.sy[j][i]
		}
		c[i] = a[i] - total/d.sy[i][i]
	}
	d.objective.eachBlock(func(from, to int) float64 {
		dir := floats.ScaleTo(dir[from:to], -gamma, slope[from:to])
		for _, i := range d.order {
			vec.AddScaled32(dir, gamma*a[i], d.y[i][from:])
			vec.AddScaled32(dir, -c[i], d.s[i][from:])
		}
		return 0
	})
	return 1
}

// record stores the step to loc in place of the oldest.
func (d *director) record(loc *optimize.Location, slope []float64) (total products) {
	n, newest := len(loc.X), len(d.order)
	if newest == history {
		newest, d.order = d.order[0], d.order[1:]
	}
	d.order = append(d.order, newest)
	if d.s[newest] == nil {
		d.s[newest], d.y[newest] = make([]float32, n), make([]float32, n)
		d.byBlock = make([]products, (n+blockVariables-1)/blockVariables)
	}
	d.objective.eachBlock(func(from, to int) float64 {
		x, oldX, s := loc.X[from:to], d.x[from:to], d.s[newest][from:to]
		gradient, change, y := loc.Gradient[from:to], d.gradient[from:to], d.y[newest][from:to]
		for k := range x {
			s[k], oldX[k] = float32(x[k]-oldX[k]), x[k]
			change[k] = gradient[k] - change[k]
			y[k] = float32(change[k])
		}
		p := &d.byBlock[from/blockVariables]
		for _, i := range d.order {
			s, y := d.s[i][from:], d.y[i][from:]
			p.sy[i], p.sv[i] = vec.Dot32(change, s), vec.Dot32(slope[from:to], s)
			p.yy[i], p.yv[i] = vec.Dot32(change, y), vec.Dot32(slope[from:to], y)
		}
		copy(change, gradient)
		return 0
	})
	for _, i := range d.order {
		for b := range d.byBlock {
			p := &d.byBlock[b]
			total.sy[i], total.sv[i] = total.sy[i]+p.sy[i], total.sv[i]+p.sv[i]
			total.yy[i], total.yv[i] = total.yy[i]+p.yy[i], total.yv[i]+p.yv[i]
		}
		d.sy[i][newest], d.yy[i][newest], d.yy[newest][i] = total.sy[i], total.yy[i], total.yy[i]
	}
	return total
}
