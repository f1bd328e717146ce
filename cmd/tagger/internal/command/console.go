package command

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/seqtag/seqtag/internal/option"
)

// Console is all that a command knows of the process around it.
type Console struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	finishing atomic.Bool // see FinishIfInterrupted
}

// Warn prints an error or a warning, with the options that it names spelt as flags.
func (con *Console) Warn(err error) { fmt.Fprintln(con.Stderr, "tagger:", reword(err)) }

func reword(err error) string { return option.Reword(err, asFlag) }

var irregularFlags = map[option.Setting]string{
	option.Set("NoScheme", true): "--scheme none",
	option.Named("Columns"):      "--column",
	option.Set("Decimal", "'.'"): "--decimal point",
	option.Set("Decimal", "','"): "--decimal comma",
}

// asFlag spells WordColumn as --word-column.
func asFlag(s option.Setting) string {
	if flag, ok := irregularFlags[s]; ok {
		return flag
	}
	flag := []rune("--")
	previous := 'A'
	for _, r := range s.Field {
		if unicode.IsUpper(r) && !unicode.IsUpper(previous) {
			flag = append(flag, '-')
		}
		flag = append(flag, unicode.ToLower(r))
		previous = r
	}
	if s.Value == "true" {
		return string(flag)
	}
	return strings.TrimSpace(string(flag) + " " + s.Value)
}
