package keys

// Missing is what a Table gives for a key that it lacks.
const Missing = 0xffffffff

// A Table maps keys to numbers other than Missing. It is safe to share once
// nothing more is added. The zero value is an empty table.
type Table struct {
	buckets []bucket // at most half full
	n       int
}

// A bucket fills one cache line, and is searched without a branch: whether a
// text has an attribute is something that a processor cannot predict.
type bucket struct {
	keys   [bucketSize]uint64
	values [bucketSize]uint32 // one more than the number; 0 when empty
	count  uint32             // above bucketSize once a key has spilled into the next bucket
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

// Clear empties the table and keeps its memory.
func (t *Table) Clear() {
	clear(t.buckets)
	t.n = 0
}

// Len returns the number of keys.
func (t *Table) Len() int { return t.n }

func home(key uint64, buckets int) int { return int((key * golden >> 32) * uint64(buckets) >> 32) }

// Get returns the number of a key, or Missing.
func (t *Table) Get(key uint64) uint32 {
	if t.n == 0 {
		return Missing
	}
	for i := home(key, len(t.buckets)); ; i = (i + 1) % len(t.buckets) {
		b := &t.buckets[i]
		for k, known := range b.keys[:min(b.count, bucketSize)] {
			if known == key {
				return b.values[k] - 1
			}
		}
		if b.count <= bucketSize {
			return Missing
		}
	}
}

// Intern returns the number of a key, which becomes value if the key is new.
func (t *Table) Intern(key uint64, value uint32) uint32 {
	if old := t.Get(key); old != Missing {
		return old
	}
	t.Add(key, value)
	return value
}

// Add is Intern for a key that is known to be new.
func (t *Table) Add(key uint64, value uint32) {
	if 2*t.n >= bucketSize*len(t.buckets) {
		t.grow()
	}
	t.n++
	for i := home(key, len(t.buckets)); ; i = (i + 1) % len(t.buckets) {
		b := &t.buckets[i]
		if b.count < bucketSize {
			b.keys[b.count], b.values[b.count] = key, value+1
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
			larger.Add(key, b.values[k]-1)
		}
	}
	t.buckets = larger.buckets
}

// GetAll sets dst[i] to one more than the number of keys[i], or to 0 where the
// table has none. It is the fast twin of Get.
func (t *Table) GetAll(dst []uint32, keys []uint64) {
	dst = dst[:len(keys)]
	if t.n == 0 {
		clear(dst)
		return
	}
	if len(t.buckets) > cachedBuckets {
		t.fetch(dst, keys)
	}
	buckets, spills := t.buckets, uint32(0)
	for i, key := range keys {
		b := &buckets[home(key, len(buckets))]
		v0, v1, v2, v3, v4 := b.values[0], b.values[1], b.values[2], b.values[3], b.values[4]
		var found uint32
		if b.count > bucketSize {
			found = Missing
		}
		if b.keys[4] == key {
			found = v4
		}
		if b.keys[3] == key {
			found = v3
		}
		if b.keys[2] == key {
			found = v2
		}
		if b.keys[1] == key {
			found = v1
		}
		if b.keys[0] == key {
			found = v0
		}
		dst[i], spills = found, max(spills, found)
	}
	for i := 0; spills == Missing && i < len(dst); i++ {
		if dst[i] == Missing {
			dst[i] = t.Get(keys[i]) + 1
		}
	}
}

// cachedBuckets is the size up to which a table in use stays in the cache.
const cachedBuckets = 1024

// fetch reads each key's bucket into the cache. In so short a loop the reads
// overlap, where those of a search would queue.
func (t *Table) fetch(scratch []uint32, keys []uint64) {
	buckets, scratch := t.buckets, scratch[:len(keys)]
	for i, key := range keys {
		scratch[i] = buckets[home(key, len(buckets))].count
	}
}

// A Loader adds many new keys to a table faster than Add would.
type Loader struct {
	Table           *Table
	keys            [128]uint64
	values, scratch [128]uint32
	n               int
}

// Add queues a key, which is in the table after Flush.
func (l *Loader) Add(key uint64, value uint32) {
	if l.n == len(l.keys) {
		l.Flush()
	}
	l.keys[l.n], l.values[l.n] = key, value
	l.n++
}

// Flush adds the queued keys.
func (l *Loader) Flush() {
	l.Table.fetch(l.scratch[:], l.keys[:l.n])
	for i, key := range l.keys[:l.n] {
		l.Table.Add(key, l.values[i])
	}
	l.n = 0
}
