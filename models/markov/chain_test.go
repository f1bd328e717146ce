package markov

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/internal/stochastic"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func near(t *testing.T, what string, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// byDefinition computes P(next | history) straight from the data. A history that
// reaches back to the start begins with "^".
func byDefinition(data [][]string, states, history []string, next string, added *float64) float64 {
	counts, total := map[string]float64{}, 0.0
	for _, sequence := range data {
		marked := append([]string{"^"}, sequence...)
		for t := max(1, len(history)); t < len(marked); t++ {
			if slices.Equal(marked[t-len(history):t], history) {
				counts[marked[t]]++
				total++
			}
		}
	}
	switch {
	case added != nil && total == 0:
		return 1 / float64(len(states))
	case added != nil:
		return (counts[next] + *added) / (total + *added*float64(len(states)))
	case len(history) == 0:
		return counts[next] / total
	case total == 0:
		return byDefinition(data, states, history[1:], next, nil)
	}
	kinds := float64(len(counts))
	return (counts[next] + kinds*byDefinition(data, states, history[1:], next, nil)) / (total + kinds)
}

func eachRandomChain(t *testing.T, check func(c *Chain, data [][]string, added *float64, random *rand.Rand)) {
	for seed := range uint64(48) {
		random := rand.New(rand.NewPCG(seed, 1))
		data := make([][]string, 3)
		for i := range data {
			for range 1 + random.IntN(12) {
				data[i] = append(data[i], fmt.Sprint(min(random.IntN(4), 2)))
			}
		}
		added := []*float64{nil, new(0.0), new(0.5)}[seed%3]
		check(must(Fit(t.Context(), data, int(seed%4), Options{added})), data, added, random)
	}
}

func TestFitFollowsTheDefinitionAndSurvivesSaving(t *testing.T) {
	eachRandomChain(t, func(fitted *Chain, data [][]string, added *float64, random *rand.Rand) {
		var saved bytes.Buffer
		if err := fitted.WriteJSON(&saved); err != nil {
			t.Fatal(err)
		}
		for _, c := range []*Chain{fitted, must(Parse(saved.Bytes()))} {
			sequence, total := c.Sample(random, 10), 0.0
			for step, state := range sequence {
				history := append([]string{"^"}, sequence[:step]...)
				var want []float64
				for _, next := range c.states {
					want = append(want, byDefinition(data, c.states, history[max(0, len(history)-c.Order()):], next, added))
				}
				near(t, "next", 1e-12, must(c.Predict(sequence[:step])), want...)
				total += math.Log(want[c.index[state]])
			}
			near(t, "log-likelihood", 1e-9, []float64{must(c.LogLikelihood(sequence))}, total)
		}
	})
}

func TestStationaryMethodsAgreeWithSampling(t *testing.T) {
	eachRandomChain(t, func(c *Chain, _ [][]string, added *float64, random *rand.Rand) {
		near(t, "stepping", 1e-8, must(c.settleByStepping(t.Context())), must(c.settleBySquaring(t.Context()))...)
		if added != nil && *added == 0 {
			return // one sample may be trapped in part of the chain
		}
		seen := make([]float64, len(c.states))
		for _, state := range c.Sample(random, 20_000) {
			seen[c.index[state]]++
		}
		near(t, "stationary", 0.03, must(c.Stationary(t.Context())), stochastic.Normalize(seen)...)
	})
}

func TestStationaryOfAwkwardChains(t *testing.T) {
	for name, c := range map[string]struct {
		transitions [][]float64
		want        []float64
	}{
		"periodic":  {[][]float64{{0, 1}, {1, 0}}, []float64{0.5, 0.5}},
		"sticky":    {[][]float64{{1 - 1e-9, 1e-9}, {3e-9, 1 - 3e-9}}, []float64{0.75, 0.25}},
		"absorbing": {[][]float64{{1, 0}, {0.1, 0.9}}, []float64{1, 0}},
		"split":     {[][]float64{{1, 0}, {0, 1}}, []float64{0.2, 0.8}},
	} {
		near(t, name, 1e-9, must(must(New([]string{"a", "b"}, []float64{0.2, 0.8}, c.transitions)).Stationary(t.Context())), c.want...)
	}
}

func TestUnknownAndImpossibleStates(t *testing.T) {
	c := must(Fit(t.Context(), [][]string{{"a", "b", "a"}}, 1, Options{Smoothing: new(0.0)}))
	for _, line := range []string{"a b z", "a b b"} {
		_, err := c.LogLikelihood(strings.Fields(line))
		if bad, ok := errors.AsType[*PositionError](err); !ok || bad.Position != 2 {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

const sparseJSON = `{"order": 2, "states": ["a", "b"], "contexts": [
{"after": ["a", "b"], "next": {"a": 0.5}, "shorter": 0.5},
{"start": true, "after": ["b"], "next": {"b": 0.75}, "uniform": 0.25}]}`

func TestParseNamesTheFault(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"0.75", "0.5", `"contexts" row 2 (after ["b"]) sums to 0.75`},
		{`{"a": 0.5}`, `{"c": 0.5}`, `row 1 (after ["a" "b"]) has "c"`},
		{`{"a": 0.5}`, `{"a": 0.5, "a": 0.5}`, `line 2: "a" is given twice`},
		{`"order": 2`, `"order": 1`, `raise "order"`},
		{`"order": 2`, `"order": 99`, "0 to 16"},
		{`"order": 2,`, "", "give either"},
		{`"after": ["a", "b"]`, `"after": []`, "no shorter context"},
		{`"start": true, "after": ["b"]`, `"after": ["a", "b"]`, "repeats"},
	} {
		if _, err := Parse([]byte(strings.Replace(sparseJSON, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s for %s: got %v, want %s", c.new, c.old, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sparseJSON))
	f.Add([]byte(`{"states": ["a", "b"], "start": [1, 0], "transitions": [[0.5, 0.5], [0, 1]]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := Parse(text)
		if err != nil {
			return
		}
		var saved bytes.Buffer
		if err := c.WriteJSON(&saved); err != nil {
			t.Fatal(err)
		}
		sequence := c.Sample(rand.New(rand.NewPCG(0, 0)), 8)
		near(t, "score after saving", 1e-3, []float64{must(must(Parse(saved.Bytes())).LogLikelihood(sequence))}, must(c.LogLikelihood(sequence)))
	})
}
