//go:build !(amd64 || arm64) || purego

package vec

var (
	sumRows16Asm = sumRows16Plain
	trace16Asm   = trace16Plain
	viterbi16Asm = viterbi16Plain
)
