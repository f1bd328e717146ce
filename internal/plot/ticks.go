package plot

import (
	"math"
	"strconv"

	gonum "gonum.org/v1/plot"
)

// numberTicks marks a few round values between low and high.
func numberTicks(low, high float64) []gonum.Tick {
	const most = 6
	unit := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	step := unit
	for _, factor := range []float64{2, 5, 10} {
		if (high-low)/step > most {
			step = unit * factor
		}
	}
	var ticks []gonum.Tick
	for i := range most + 1 {
		// Adding i, which may be 0, also turns -0 into 0.
		if value := (math.Ceil(low/step) + float64(i)) * step; value <= high {
			ticks = append(ticks, gonum.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 10, 64)})
		}
	}
	return ticks
}

// wholeTicks is numberTicks for an axis that counts.
func wholeTicks(low, high float64) []gonum.Tick {
	var ticks []gonum.Tick
	for _, tick := range numberTicks(low, high) {
		if whole := math.Round(tick.Value); math.Abs(tick.Value-whole) < 1e-6 {
			ticks = append(ticks, gonum.Tick{Value: whole, Label: tick.Label})
		}
	}
	return ticks
}

// nameAxis puts name i at the value i, in a cell one unit wide.
func nameAxis(axis *gonum.Axis, names []string) {
	ticks := make(gonum.ConstantTicks, len(names))
	for i, name := range names {
		ticks[i] = gonum.Tick{Value: float64(i), Label: display(name)}
	}
	axis.Tick.Marker = ticks
	axis.Min, axis.Max = -0.5, float64(len(names))-0.5
}

// span sets the axis to hold low and high, with a little room beyond each.
func span(axis *gonum.Axis, low, high float64) {
	if low > high {
		low, high = 0, 1
	}
	room := max((high-low)/20, math.Abs(high)*1e-7)
	if room == 0 {
		room = 1
	}
	axis.Min, axis.Max = low-room, high+room
}
