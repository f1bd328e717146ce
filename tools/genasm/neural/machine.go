package main

import (
	"fmt"
	"log"
	"math"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
)

const (
	vectorBytes = 32
	panel       = 16 // as in internal/neural
	block       = 64
)

type (
	register int // holds an integer or an address; number 0 is kept for scratch
	vector   int
)

// An operation combines two registers, or two vectors lane by lane.
type operation int

const (
	add operation = iota
	subtract
	multiply
	and
	divide
	larger
	addIntegers
)

// A machine writes one architecture's instructions.
type machine interface {
	output() *listing
	end()

	loadWord(dst register, argument string)
	move(dst, src register)
	setNumber(dst register, n int)
	update(op operation, dst, src register)
	advance(dst register, n int)
	jumpIfLess(a, b register, label string)

	load(dst vector, base register, offset int)
	store(src vector, base register, offset int)
	storeBytes(src vector, base register) // overwrites src, whose integers are from 0 to 255
	broadcast(dst vector, base register, offset int)
	broadcastArgument(dst vector, argument string)
	storeResult(src vector, result string)
	setBits(dst vector, bits uint32)
	apply(op operation, dst, a, b vector)
	root(dst vector)
	toExponent(dst vector)              // shifts left by 23 bits
	swap(dst, src vector, distance int) // exchanges lanes that are 1, 2 or 4 apart
}

// A listing collects a file's text, and hands out the registers of one kernel.
type listing struct {
	assembly, declarations strings.Builder
	signature              *gotypes.Signature
	registers              register
	vectors                vector
	labels                 int
}

func (l *listing) output() *listing { return l }

func (l *listing) emit(format string, operands ...any) {
	fmt.Fprintf(&l.assembly, "\t"+format+"\n", operands...)
}

// A kernel is a machine with some conveniences.
type kernel struct {
	machine
	*listing
}

func begin(m machine, name, signature string) kernel {
	l := m.output()
	var err error
	if l.signature, err = gotypes.ParseSignature("func" + signature); err != nil {
		log.Fatal(err)
	}
	l.registers, l.vectors, l.labels = 0, 0, 0
	fmt.Fprintf(&l.declarations, "\n//go:noescape\nfunc %s%s\n", name, signature)
	fmt.Fprintf(&l.assembly, "\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $0-%[3]d\n", name, signature, l.signature.Bytes())
	return kernel{m, l}
}

func address(c gotypes.Component) string {
	basic, err := c.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return basic.Addr.Asm()
}

func (l *listing) parameter(name string) gotypes.Component { return l.signature.Params().Lookup(name) }

func (l *listing) newRegister() register {
	if l.registers++; l.registers > 13 {
		log.Fatal("out of registers")
	}
	return l.registers
}

func (l *listing) newVector() vector {
	if l.vectors++; l.vectors > 16 {
		log.Fatal("out of vectors")
	}
	return l.vectors - 1
}

func (l *listing) newVectors(n int) (vectors []vector) {
	for range n {
		vectors = append(vectors, l.newVector())
	}
	return vectors
}

// scope frees the registers that body takes.
func (l *listing) scope(body func()) {
	registers, vectors := l.registers, l.vectors
	body()
	l.registers, l.vectors = registers, vectors
}

func (l *listing) newLabel() string {
	l.labels++
	return fmt.Sprint("label", l.labels)
}

func (l *listing) place(label string) { fmt.Fprintf(&l.assembly, "%s:\n", label) }

func (k kernel) word(c gotypes.Component) register {
	r := k.newRegister()
	k.loadWord(r, address(c))
	return r
}

func (k kernel) integer(name string) register { return k.word(k.parameter(name)) }
func (k kernel) base(name string) register    { return k.word(k.parameter(name).Base()) }
func (k kernel) length(name string) register  { return k.word(k.parameter(name).Len()) }

func (k kernel) number(n int) register {
	r := k.newRegister()
	k.setNumber(r, n)
	return r
}

func (k kernel) copyOf(src register) register {
	r := k.newRegister()
	k.move(r, src)
	return r
}

// scaled multiplies r in place.
func (k kernel) scaled(r register, factor int) register {
	k.setNumber(0, factor)
	k.update(multiply, r, 0)
	return r
}

// element returns the address of a slice's element.
func (k kernel) element(name string, index register, size int) register {
	r := k.scaled(k.copyOf(index), size)
	k.scope(func() { k.update(add, r, k.base(name)) })
	return r
}

// repeat runs body once, and again while a is less than b.
func (k kernel) repeat(a, b register, body func()) {
	top := k.newLabel()
	k.place(top)
	k.scope(body)
	k.jumpIfLess(a, b, top)
}

// walk runs body at every step of bytes along slices of float32s as long as the first.
func (k kernel) walk(step int, names []string, body func(at []register)) {
	k.scope(func() {
		var at []register
		for _, name := range names {
			at = append(at, k.base(name))
		}
		k.repeat(at[0], k.element(names[0], k.length(names[0]), 4), func() {
			body(at)
			for _, r := range at {
				k.advance(r, step)
			}
		})
	})
}

func (k kernel) bits(bits uint32) vector {
	v := k.newVector()
	k.setBits(v, bits)
	return v
}

func (k kernel) constant(x float32) vector { return k.bits(math.Float32bits(x)) }

func (k kernel) float(name string) vector {
	v := k.newVector()
	k.broadcastArgument(v, address(k.parameter(name)))
	return v
}

func (k kernel) loaded(base register, offset int) vector {
	v := k.newVector()
	k.load(v, base, offset)
	return v
}

// spread leaves the sum or the maximum of all lanes in each.
func (k kernel) spread(op operation, v vector) {
	k.scope(func() {
		other := k.newVector()
		for _, distance := range []int{1, 2, 4} {
			k.swap(other, v, distance)
			k.apply(op, v, v, other)
		}
	})
}
