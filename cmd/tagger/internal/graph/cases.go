package graph

import (
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/models/graph"
)

// casesOf returns a state for each variable and row. A variable without states takes those of the tables.
func casesOf(tables []*corpus.Series, variables []graph.Variable, warn func(error)) (cases [][]string, err error) {
	for _, table := range tables {
		cases = slices.AppendSeq(cases, slices.Chunk(make([]string, len(table.Rows)*len(variables)), len(variables)))
	}
	for v, variable := range variables {
		states, rest := corpus.NewCategories(variable.States, warn), cases
		for _, table := range tables {
			column, err := states.Read(table, variable.Name)
			if err != nil {
				return nil, err
			}
			for row, state := range column {
				if state == "" || state == "?" && !slices.Contains(variable.States, state) {
					c, _ := table.Find(variable.Name)
					return nil, fmt.Errorf("%s: %q is missing (%q); fit needs complete cases, so fill it in or delete the row",
						table.Where(row), variable.Name, table.Rows[row][c])
				}
				rest[row][v] = state
			}
			rest = rest[len(column):]
		}
		variables[v].States = states.Names
	}
	return cases, nil
}

// where returns "file:line" for a case.
func where(tables []*corpus.Series, i int) string {
	for ; i >= len(tables[0].Rows); tables = tables[1:] {
		i -= len(tables[0].Rows)
	}
	return tables[0].Where(i)
}
