package template

import (
	"fmt"
	"slices"
)

// Columns returns how many input columns the templates need. It is at least 1.
func (ts *Templates) Columns() int {
	n := 1
	for _, f := range ts.fields {
		n = max(n, f.column+1)
	}
	return n
}

// CheckColumns returns an error that names the first template to read a column
// for which refuse gives a reason.
func (ts *Templates) CheckColumns(refuse func(column int) string) error {
	for _, t := range ts.List {
		for _, p := range t.pattern.parts {
			column := ts.fields[p.field].column
			if reason := refuse(column); reason != "" {
				return fmt.Errorf("%s:%d: %s reads column %d, %s", ts.name, t.Line, t.Text, column, reason)
			}
		}
	}
	return nil
}

// Needs reports whether a macro consults a kind of resource.
func (ts *Templates) Needs(kind Resource) bool {
	return slices.ContainsFunc(ts.fields, func(f field) bool { return f.macro != nil && f.macro.needs == kind })
}

// CheckResources returns an error if a macro consults a resource that r lacks.
func (ts *Templates) CheckResources(r Resources) error {
	for _, f := range ts.fields {
		if f.macro != nil && !r.has(f.macro.needs) {
			return fmt.Errorf("%s: the macro %%%s needs %s to train with", ts.name, f.macro.name, f.macro.needs)
		}
	}
	return nil
}

// CheckPlain returns an error that names the first template that CRF++ would not understand.
func (ts *Templates) CheckPlain() error {
	const crfppReach = 8
	for _, t := range ts.List {
		for _, p := range t.pattern.parts {
			row := p.row + t.shift
			if ts.fields[p.field].parent >= 0 || max(row, -row) > crfppReach {
				return fmt.Errorf("CRF++ does not understand the template %s: it has only %%x, with rows from -%d to %[2]d",
					t.Text, crfppReach)
			}
		}
	}
	return nil
}
