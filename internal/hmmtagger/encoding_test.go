package hmmtagger

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/lattice"
)

func encode(m *Model) []byte {
	var w wire.Writer
	m.Encode(&w)
	return w.Data
}

func decode(data []byte) (*Model, error) {
	return Decode(wire.NewReader(string(data)), len(labelNames))
}

func readings(m *Model) ([]lattice.Path, error) {
	return m.Fill(new(Scratch), []string{"the", "", "Blorf", "\xff猫", "sees"}, nil).NBest(5)
}

func TestEncodingRoundTrip(t *testing.T) {
	long := strings.Repeat("长", 20)
	sentences := parse(animals + "\nthe/_ " + long + "a/N " + long + "b/V")
	sentences[0].Weight, sentences[1].Words[0] = 0.25, ""
	for order := 1; order <= 2; order++ {
		m, err := Train(len(labelNames), sentences, Options{order, new(0.5)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		data := encode(m)
		loaded, err := decode(data)
		if err != nil {
			t.Fatal(err)
		}
		want, _ := readings(m)
		if got, err := readings(loaded); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("order %d: loaded model gives %v, %v, want %v", order, got, err, want)
		}
		for n := range len(data) {
			if _, err := decode(data[:n]); !errors.Is(err, wire.ErrDamaged) {
				t.Fatalf("cut at %d of %d bytes: got %v", n, len(data), err)
			}
		}
	}
}

func TestContinuingEqualsTrainingAtOnce(t *testing.T) {
	const more = "Anna/P sees/V 3/C cats/N"
	base, err := Train(3, parse(animals), Options{1, new(2.0)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	continued, err := Train(len(labelNames), parse(more), Options{Order: 2}, base)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(encode(continued), encode(train(t, more+"\n"+animals, Options{2, new(2.0)}))) {
		t.Error("the models differ")
	}
}

func TestWeightEqualsRepetition(t *testing.T) {
	sentences := parse(animals + "\ndogs/N run/V")
	sentences[4].Weight = 2
	weighted, err := Train(len(labelNames), sentences, Options{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(encode(weighted), encode(train(t, animals+"\ndogs/N run/V\ndogs/N run/V", Options{}))) {
		t.Error("the models differ")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(train(f, animals, Options{Order: 1})))
	f.Add(encode(train(f, "a/D b/_ c/N d/V", Options{Order: 2})))
	f.Add(encode(train(f, "a/D", Options{Smoothing: new(0.0)})))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := decode(data)
		if err != nil {
			return
		}
		_, err = readings(m)
		if _, impossible := errors.AsType[*lattice.ImpossibleError](err); err != nil && (!impossible || m.Smoothing() > 0) {
			t.Errorf("an accepted model cannot tag: %v", err)
		}
		if _, err := decode(encode(m)); err != nil {
			t.Errorf("an accepted model does not survive saving: %v", err)
		}
	})
}
