package markov

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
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
		near(t, "stepping", 1e-8, must(c.settleByStepping(t.Context(), 100_000)), must(c.settleByElimination(t.Context()))...)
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

// walk is a chain on n states in a row, which begins at the first. Past the ends it wraps, or else stays.
func walk(n int, forward, back float64, wraps bool) *Chain {
	f := file{Order: new(1), Contexts: []row{{Start: true, After: []string{}, Next: map[string]float64{"0": 1}}}}
	for i := range n {
		next := map[string]float64{}
		for step, p := range []float64{back, max(1-forward-back, 0), forward} {
			to := min(max(i+step-1, 0), n-1)
			if wraps {
				to = (n + i + step - 1) % n
			}
			next[fmt.Sprint(to)] += p
		}
		f.States = append(f.States, fmt.Sprint(i))
		f.Contexts = append(f.Contexts, row{After: []string{fmt.Sprint(i)}, Next: next})
	}
	return must(Parse(must(json.Marshal(f))))
}

func TestStationaryOfLargeSlowChains(t *testing.T) {
	even := func(n int) []float64 { return slices.Repeat([]float64{1 / float64(n)}, n) }
	near(t, "ring", 1e-15, must(walk(1000, 1, 0, true).Stationary(t.Context())), even(1000)...)
	near(t, "sticky ring", 1e-15, must(walk(5000, 1e-9, 3e-9, true).Stationary(t.Context())), even(5000)...)
	near(t, "fair walk", 1e-15, must(walk(2000, 0.5, 0.5, false).Stationary(t.Context())), even(2000)...)
	drifted := must(walk(2000, 0.9, 0.1, false).Stationary(t.Context()))
	near(t, "drifting walk", 1e-9, []float64{drifted[0], drifted[1998], drifted[1999]}, 0, 8.0/81, 8.0/9)
	near(t, "walk into a trap", 1e-12, must(walk(2000, 0.01, 0, false).Stationary(t.Context()))[1998:], 0, 1)

	var lap []string
	for i := range 300 {
		lap = append(lap, fmt.Sprint(i))
	}
	for order, added := range map[int]float64{1: 1e-12, 3: 0} {
		c := must(Fit(t.Context(), [][]string{slices.Concat(lap, lap)}, order, Options{&added}))
		near(t, "fitted ring", 1e-9, must(c.Stationary(t.Context())), even(300)...)
	}
}

// plainFile spells out what writeRows must write.
func plainFile(c *Chain) file {
	f := file{Order: &c.order, States: c.states}
	for id := range c.size {
		h := c.at(id)
		r := row{After: []string{}, Next: map[string]float64{}, Shorter: h.shorter, Uniform: h.uniform}
		followers, next := c.row(id)
		for i, state := range followers {
			r.Next[c.states[state]] = next[i]
		}
		for at := id; at != root; at = c.at(at).prefix {
			if state := c.at(at).newest; state == opening {
				r.Start = true
			} else {
				r.After = slices.Insert(r.After, 0, c.states[state])
			}
		}
		if len(followers) > 0 || h.uniform > 0 {
			f.Contexts = append(f.Contexts, r)
		}
	}
	return f
}

// readsAsPlainJSON holds Parse to the chain, or the fault, that encoding/json alone finds.
func readsAsPlainJSON(t *testing.T, text []byte) {
	t.Helper()
	got, err := Parse(text)
	want, wantErr := new(builder).finish(text)
	if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && !reflect.DeepEqual(got, want) {
		t.Fatalf("%s\ngives %v, %v; want %v, %v", text, got, err, want, wantErr)
	}
}

func TestRowsAreWrittenAndReadAsPlainJSON(t *testing.T) {
	data := [][]string{{"a", `"`, "<晴>", "a", `\`, "], ", "a", "\n\u2028", "a", `"`}}
	for order, added := range []*float64{nil, new(1e-9), nil, new(0.0), new(1e-30)} {
		c := must(Fit(t.Context(), data, order, Options{added}))
		var written, plain bytes.Buffer
		if err := errors.Join(c.writeRows(&written), stochastic.Encode(&plain, plainFile(c))); err != nil {
			t.Fatal(err)
		}
		if written.String() != plain.String() {
			t.Fatalf("wrote %s, want %s", &written, &plain)
		}
		var b builder
		must(b.takeWrittenRows(bytes.NewReader(written.Bytes())))
		if want := len(plainFile(c).Contexts) - 1; b.rows != want {
			t.Errorf("%d rows were read as a stream, want %d", b.rows, want)
		}
		readsAsPlainJSON(t, written.Bytes())
		random := rand.New(rand.NewPCG(1, 2))
		for range 300 {
			changed := bytes.Clone(written.Bytes())
			changed[random.IntN(len(changed))] = "a0.,\" \n}"[random.IntN(8)]
			readsAsPlainJSON(t, changed)
		}
	}
}

// BenchmarkLargeChain shows the bytes allocated to fit, write and read a chain with nearly a million contexts.
func BenchmarkLargeChain(b *testing.B) {
	words := make([]string, 250_000)
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 2, 50_000)
	for i := range words {
		words[i] = fmt.Sprint(zipf.Uint64())
	}
	b.ReportAllocs()
	for b.Loop() {
		c := must(Fit(b.Context(), [][]string{words}, 5, Options{}))
		r, w := io.Pipe()
		go func() { w.CloseWithError(c.WriteJSON(w)) }()
		b.ReportMetric(float64(must(Read(r)).size), "contexts")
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
	var written bytes.Buffer
	must(Parse([]byte(sparseJSON))).WriteJSON(&written)
	f.Add(written.Bytes())
	f.Fuzz(func(t *testing.T, text []byte) {
		readsAsPlainJSON(t, text)
		c, err := Parse(text)
		if err != nil {
			return
		}
		var saved bytes.Buffer
		if err := c.WriteJSON(&saved); err != nil {
			t.Fatal(err)
		}
		sequence := c.Sample(rand.New(rand.NewPCG(0, 0)), 8)
		near(t, "score after saving", 1e-3, []float64{must(must(Parse(saved.Bytes())).LogLikelihood(sequence))},
			must(c.LogLikelihood(sequence)))
	})
}
