// Command tagger trains sequence labellers, and segments and tags text with them.
package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/cmd/tagger/internal/graph"
	"github.com/seqtag/seqtag/cmd/tagger/internal/series"
)

// version is set for a release, with -ldflags "-X main.version=v1.2.3".
var version string

var program = command.Program{
	Description: command.Describe("No file, or -, means standard input. Flags may come before or after files.",
		"echo '他在北京读书。' | tagger tag",
		"tagger train -o pos.model train.conllu",
		"tagger eval -m pos.model test.conllu",
		"tagger train --help"),
	Version:  version,
	Commands: commands,
}

func main() { program.Main() }

// commands lists the commands in the order that help shows them.
func commands(con *command.Console) []*cli.Command {
	return []*cli.Command{
		tagCommand(con),
		segmentCommand(con),
		entitiesCommand(con),
		keywordsCommand(con),
		serveCommand(con),
		trainCommand(con),
		evalCommand(con),
		inspectCommand(con),
		convertCommand(con),
		importCommand(con),
		exportCommand(con),
		series.MarkovCommand(con),
		series.HMMCommand(con),
		graph.Command(con),
	}
}
