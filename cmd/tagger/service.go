package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/cmd/tagger/internal/server"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/keywords"
)

// serviceFlags say what a server answers with.
type serviceFlags struct {
	modelFlags
	keywordFlags
	entities   tagger.EntityOptions
	offsets    corpus.Unit
	paragraphs bool
}

func (f *serviceFlags) flags() []cli.Flag {
	return slices.Concat(f.modelFlags.flags(), []cli.Flag{stageFlag(&f.stage), command.OffsetsFlag(&f.offsets), paragraphsFlag(&f.paragraphs)},
		entityFlags(&f.entities), f.keywordFlags.flags())
}

// A service is what the flags' files held at one time. It is immutable.
type service struct {
	serviceFlags
	models   models
	keywords *keywords.Extractor // nil if the model cannot give any
}

// open reads every file now, so that no request depends on one.
func (f serviceFlags) open(con *command.Console) (server.Service, error) {
	f.unmapped = true
	m, err := openModels(con, f.modelFlags)
	if err != nil {
		return nil, err
	}
	if err := m.readyForText(con, &f.modelFlags); err != nil {
		return nil, err
	}
	if err := m.chooseEntities(f.entities); err != nil {
		return nil, err
	}
	s := &service{serviceFlags: f, models: *m}
	s.keywords, err = f.extractor(m.Model, f.paragraphs)
	if err != nil && !errors.Is(err, keywords.ErrNoTags) {
		return nil, err
	}
	return s.prepare, nil
}

// prepare does for a request's parameters what the commands do for their flags.
func (s *service) prepare(task string, given url.Values) (_ tagger.Model, o tagger.WriterOptions, err error) {
	o.Offsets, o.Paragraphs = s.offsets, s.paragraphs
	switch task {
	case "segment":
		o.Answer = tagger.Words
	case "entities":
		o.Format = corpus.Spans
	case "keywords":
		o.Append = s.appendKeywords
	}
	r := request{service: s, models: s.models, options: o}
	for _, name := range server.Tasks[task] {
		if !given.Has(name) {
			continue
		}
		if err := r.set(name, given.Get(name)); err != nil {
			return nil, o, fmt.Errorf("%s: %w", name, err)
		}
	}
	return r.models.Model, r.options, nil
}

func (s *service) appendKeywords(ctx context.Context, dst []byte, text *corpus.Sentence) ([]byte, error) {
	if s.keywords == nil {
		return nil, keywords.ErrNoTags
	}
	return s.keywords.AppendJSON(ctx, dst, text)
}

// A request is a service as some parameters have changed it.
type request struct {
	service *service
	models  models
	types   []string
	options tagger.WriterOptions
}

// set takes parameters in the order of server.Tasks.
func (r *request) set(name, value string) (err error) {
	o := &r.options
	isOn, notBool := strconv.ParseBool(value)
	if notBool != nil {
		notBool = errors.New("it is true or false")
	}
	switch name {
	case "offsets":
		o.Offsets, err = corpus.ParseUnit(value)
	case "stage":
		err = r.models.chooseStage(value)
	case "types":
		if r.types, err = parseTypes(value); err == nil {
			err = r.models.withEntities(tagger.EntityOptions{Types: r.types, Patterns: r.service.entities.Patterns})
		}
	case "marginals":
		o.Marginals, err = isOn, notBool
	case "search":
		if err = notBool; isOn {
			o.Answer = tagger.SearchTerms
		}
	case "mask":
		if err = notBool; isOn {
			o.Answer = tagger.Masked
			err = r.checkMask()
		}
	case "top":
		err = r.setTop(value)
	}
	return err
}

func (r *request) checkMask() error {
	switch {
	case r.options.Marginals:
		return errors.New("masked text has no place for marginals")
	case r.types == nil && r.service.entities.Types == nil && !r.models.findsEntities():
		return errors.New("the model finds no entities, so no name would be masked; to mask the values alone, add types=all")
	}
	return nil
}

func (r *request) setTop(value string) error {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 {
		return errors.New("it is a whole number from 1")
	}
	if e := r.service.keywords; e != nil {
		r.options.Append = e.WithTop(n).AppendJSON
	}
	return nil
}
