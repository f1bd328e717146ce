package keys

// Missing is what a Table gives for a key that it lacks.
const Missing = 0xffffffff

// A Table maps keys to numbers other than Missing, and grows as they are added.
// The zero value is an empty table.
type Table struct {
	buckets []bucket // at most half full
	n       int
}

// A bucket fills one cache line.
type bucket struct {
	keys    [bucketSize]uint64
	numbers [bucketSize]uint32
	count   uint32 // above bucketSize once a key has spilled into the next bucket
}

const bucketSize = 5

// NewTable returns a table with room for n keys.
func NewTable(n int) Table {
	// Spills are what look-ups pay for, so a small table gets room to avoid them.
	buckets := make([]bucket, 1+max(2*n/bucketSize, min(n, 512)))
	// Fresh memory that is read before it is written takes two page faults, not one.
	const perPage = 64
	for i := 0; i < len(buckets); i += perPage {
		buckets[i].count = 0
	}
	return Table{buckets: buckets}
}

// Len returns the number of keys.
func (t *Table) Len() int { return t.n }

// Get returns the number of a key, or Missing.
func (t *Table) Get(key uint64) uint32 {
	if t.n == 0 {
		return Missing
	}
	for i := t.home(key); ; i = (i + 1) % len(t.buckets) {
		b := &t.buckets[i]
		for k, known := range b.keys[:min(b.count, bucketSize)] {
			if known == key {
				return b.numbers[k]
			}
		}
		if b.count <= bucketSize {
			return Missing
		}
	}
}

// home returns the bucket where the search for a key begins.
func (t *Table) home(key uint64) int { return int((key * golden >> 32) * uint64(len(t.buckets)) >> 32) }

// Intern returns the number of a key, which becomes value if the key is new.
func (t *Table) Intern(key uint64, value uint32) uint32 {
	if old := t.Get(key); old != Missing {
		return old
	}
	t.add(key, value)
	return value
}

// add is Intern for a key that is known to be new.
func (t *Table) add(key uint64, value uint32) {
	if 2*t.n >= bucketSize*len(t.buckets) {
		t.grow()
	}
	t.n++
	for i := t.home(key); ; i = (i + 1) % len(t.buckets) {
		b := &t.buckets[i]
		if b.count < bucketSize {
			b.keys[b.count] = key
			b.numbers[b.count] = value
			b.count++
			return
		}
		b.count = bucketSize + 1
	}
}

func (t *Table) grow() {
	larger := NewTable(2 * t.n)
	for i := range t.buckets {
		b := &t.buckets[i]
		for k, key := range b.keys[:min(b.count, bucketSize)] {
			larger.add(key, b.numbers[k])
		}
	}
	t.buckets = larger.buckets
}
