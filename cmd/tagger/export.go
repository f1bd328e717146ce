package main

import (
	"fmt"

	"github.com/urfave/cli/v2"
)

func exportCommand(con *console) *cli.Command {
	var path, encoding string
	return &cli.Command{
		Name:      "export",
		Usage:     "write a CRF as a CRF++ text model",
		ArgsUsage: "MODEL",
		Description: describe("The model's templates must use only %x, as CRF++ has no other macro.",
			"tagger export -o model.txt chunk.model"),
		Flags: []cli.Flag{outputFlag(&path), modelEncodingFlag(&encoding)},
		Action: func(c *cli.Context) error {
			name := c.Args().First()
			t, err := con.openModelArgument(c, encoding)
			if err != nil {
				return err
			}
			return con.writeOutput(path, []string{name}, func(out *output) error {
				if err := t.Export(out); err != nil {
					return fmt.Errorf("cannot export %s: %w", name, err)
				}
				return nil
			})
		},
	}
}
