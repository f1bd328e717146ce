package modelfile

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/mapped"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/methods"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// A manifest opens a file's directory. After it come any encoder and head, the resources,
// the vocabulary and the scorer of each stage that has a method. It changes only with the format.
type manifest struct {
	// Mapped says that a stage has an encoder. It comes first, so a file's first bytes show it.
	Mapped bool `json:"mapped,omitempty"`
	// Stages has every stage after those that it reads, also one that only others read.
	Stages []stageRecord `json:"stages"`
	List   []int         `json:"list"` // the model's own, in order
	Main   int           `json:"main"`
}

type stageRecord struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Inputs []int  `json:"inputs,omitempty"`
	Origin *int   `json:"origin,omitempty"`
	Method string `json:"method,omitempty"`
	Head   bool   `json:"head,omitempty"`

	Labels []string      `json:"labels,omitempty"`
	Scheme scheme.Scheme `json:"scheme,omitempty"`
	Masked bool          `json:"masked,omitempty"`
	Pruned bool          `json:"pruned,omitempty"`

	Table    tableRecord    `json:"table,omitzero"`
	RawText  rawTextRecord  `json:"reading,omitzero"`
	Training trainingRecord `json:"training,omitzero"`
}

type tableRecord struct {
	Format     corpus.Format `json:"format,omitempty"`
	Label      string        `json:"label,omitempty"`
	WordColumn string        `json:"word_column,omitempty"`
	Width      int           `json:"width,omitempty"`
	Gap        int           `json:"gap,omitempty"`
	Attributes bool          `json:"attributes,omitempty"`
}

type rawTextRecord struct {
	AtSpaces    bool `json:"fields,omitempty"`
	Records     bool `json:"records,omitempty"`
	Chunks      bool `json:"chunks,omitempty"`
	SpacedSpans bool `json:"spaced_spans,omitempty"`
}

type trainingRecord struct {
	Sentences    int      `json:"sentences,omitempty"`
	Tokens       int      `json:"tokens,omitempty"`
	Fingerprints []uint32 `json:"fingerprints,omitempty"`
	KeptTypes    []string `json:"kept_types,omitempty"`
	Objective    float64  `json:"objective,omitempty"`
	Iterations   int      `json:"iterations,omitempty"`
	Stop         string   `json:"stop,omitempty"`
	Trainer      string   `json:"trainer,omitempty"`
	WeightSet    string   `json:"weight_set,omitempty"`
	L1           float64  `json:"l1,omitempty"`
	L2           float64  `json:"l2,omitempty"`
	MinCount     int      `json:"min_count,omitempty"`
	Seed         uint64   `json:"seed,omitempty"`
}

// maxStages bounds both the stages of a file and how many one call can run.
const maxStages = 64

func storeModel(w *wire.Writer, m stage.Model) error {
	var head manifest
	var stored []*stage.Stage
	var add func(st *stage.Stage) int
	add = func(st *stage.Stage) int {
		if i := slices.Index(stored, st); i >= 0 {
			return i
		}
		record := recordOf(st)
		for _, input := range st.Inputs {
			record.Inputs = append(record.Inputs, add(input))
		}
		if st.Origin != nil {
			record.Origin = new(add(st.Origin))
		}
		stored = append(stored, st)
		head.Mapped = head.Mapped || record.Head
		head.Stages = append(head.Stages, record)
		return len(stored) - 1
	}
	for _, st := range m.Stages {
		head.List = append(head.List, add(st))
	}
	head.Main = add(m.Main)
	if !head.isSound() {
		return fmt.Errorf("a model holds at most %d stages, and none may need more than that to be run", maxStages)
	}
	text, err := json.Marshal(head)
	if err != nil {
		return err
	}
	w.Text(string(text))
	var encoders encoderWriter
	for _, st := range stored {
		if st.Head != nil {
			if err := encoders.store(w, st.Head.Encoder); err != nil {
				return err
			}
		}
		storeStage(w, st)
	}
	return nil
}

func storeStage(w *wire.Writer, st *stage.Stage) {
	if st.Scorer != nil {
		if st.Head != nil {
			st.Head.Store(w)
		}
		st.Resources.Store(w)
		w.Set(st.Vocabulary)
		st.Scorer.Store(w)
	}
}

// BytesAdded returns about how much some stages add to a file that already holds the resources.
func BytesAdded(stages []*stage.Stage, held template.Resources) int {
	var w wire.Writer
	held.Store(&w)
	before := w.ArrayBytes()
	for _, st := range stages {
		storeStage(&w, st)
	}
	return w.ArrayBytes() - before
}

func recordOf(st *stage.Stage) stageRecord {
	record := stageRecord{
		Name: st.Name, Kind: st.Kind.Traits().Name, Labels: st.Labels, Scheme: st.Scheme, Masked: st.Masked, Pruned: st.Pruned,
		Head: st.Head != nil, Table: tableRecord(st.Table), RawText: rawTextRecord(st.RawText), Training: trainingRecord(st.Training),
	}
	if st.Scorer != nil {
		record.Method = st.Scorer.Describe().Method
	}
	return record
}

// isSound reports whether every number points to a stage, and inputs to earlier ones.
func (m *manifest) isSound() bool {
	if len(m.Stages) > maxStages || len(m.List) > maxStages || !slices.Contains(m.List, m.Main) {
		return false
	}
	var runs []int
	for i, record := range m.Stages {
		runs = append(runs, 1)
		for _, input := range record.Inputs {
			if input < 0 || input >= i {
				return false
			}
			runs[i] += runs[input]
		}
		if runs[i] > maxStages || record.Origin != nil && (*record.Origin < 0 || *record.Origin >= i) {
			return false
		}
	}
	return slices.Min(m.List) >= 0 && slices.Max(m.List) < len(m.Stages)
}

func loadModel(r *wire.Reader, file *mapped.File, functions []stage.Function) (m stage.Model, err error) {
	var head manifest
	if json.Unmarshal([]byte(r.Text()), &head) != nil || !head.isSound() {
		return m, wire.ErrDamaged
	}
	var loaded []*stage.Stage
	encoders := encoderReader{file: file}
	for _, record := range head.Stages {
		st, err := loadStage(r, record, loaded, &encoders, functions)
		if err != nil {
			return m, err
		}
		loaded = append(loaded, st)
	}
	for _, i := range head.List {
		m.Stages = append(m.Stages, loaded[i])
	}
	m.Main = loaded[head.Main]
	r.Require(m.IsSound())
	return m, r.Finish()
}

func loadStage(r *wire.Reader, record stageRecord, earlier []*stage.Stage, encoders *encoderReader, functions []stage.Function) (*stage.Stage, error) {
	kind := slices.IndexFunc(stage.Kinds, func(k stage.Kind) bool { return k.Traits().Name == record.Kind })
	method := methods.Stored(record.Method)
	if kind >= 0 {
		method = methods.For(stage.Kinds[kind], method)
	}
	if kind < 0 || method == nil && record.Method != "" {
		return nil, fmt.Errorf("the model has a stage of kind %q and method %q, which this release does not know: "+
			"it is from a later release, or is damaged", record.Kind, record.Method)
	}
	d := stage.Definition{
		Name: record.Name, Kind: stage.Kinds[kind], Labels: record.Labels, Scheme: record.Scheme, Masked: record.Masked, Pruned: record.Pruned,
		Table: stage.Table(record.Table), RawText: stage.RawText(record.RawText), Training: stage.Training(record.Training),
	}
	for _, input := range record.Inputs {
		d.Inputs = append(d.Inputs, earlier[input])
	}
	if record.Origin != nil {
		d.Origin = earlier[*record.Origin]
	}
	if method == nil {
		return newStage(d, nil)
	}
	if !areLabels(d.Labels) || len(d.Labels) > stage.MaxPairedLabels && !d.Pruned {
		return nil, wire.ErrDamaged
	}
	if record.Head {
		encoder, err := encoders.load(r)
		if err != nil {
			return nil, err
		}
		d.Head = vectors.LoadHead(r, encoder, len(d.Labels))
	}
	d.Resources = template.LoadResources(r)
	d.Vocabulary = r.Set()
	scorer, err := method.Load(r, &d, functions)
	if err != nil {
		return nil, err
	}
	return newStage(d, scorer)
}

func areLabels(labels []string) bool {
	return len(labels) > 0 && len(labels) <= stage.MaxLabels && !slices.Contains(labels, "") && len(stage.IndexOf(labels)) == len(labels)
}

func newStage(d stage.Definition, scorer stage.Scorer) (*stage.Stage, error) {
	st := stage.New(d, scorer)
	spells := func(input *stage.Stage) bool { return input.Kind.Traits().Spells }
	if !d.Kind.Accepts(st) || slices.ContainsFunc(d.Inputs, spells) || d.Pruned && (d.Head != nil || scorer == nil || !scorer.Describe().Shortlists) {
		return nil, wire.ErrDamaged
	}
	return st, nil
}
