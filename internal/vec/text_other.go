//go:build !amd64 || purego

package vec

var (
	findPairsAsm = findPairsPlain
	skipUsualAsm = skipUsualPlain
)
