package encoder

// A window is a stretch of a sentence that is read at once.
type window struct {
	pieces  []int32
	skip    int       // how many pieces at the start are only context
	vectors []float32 // of the pieces after those; any further ones are context too
	row     int       // of its Start in the batch
}

// rows counts Start and End too.
func (w window) rows() int { return len(w.pieces) + 2 }

// windows shares out vectors among the sentences. One that is too long is read in
// windows that overlap, so that a piece has an eighth of a window on either side.
func (s shape) windows(sentences [][]int32, vectors []float32) []window {
	size := s.positions - 2
	margin := size / 8
	windows := make([]window, 0, len(sentences))
	for _, sentence := range sentences {
		for done := 0; done < len(sentence); {
			start := max(0, min(done-margin, len(sentence)-size))
			end := min(start+size, len(sentence))
			kept := end - done
			if end < len(sentence) {
				kept -= margin
			}
			windows = append(windows, window{pieces: sentence[start:end], skip: done - start, vectors: vectors[:kept*s.width]})
			vectors = vectors[kept*s.width:]
			done += kept
		}
	}
	return windows
}

// pack lays windows end to end in batches of up to batchRows, or else of one window.
func pack(windows []window) (batches [][]window) {
	for len(windows) > 0 {
		n, rows := 1, windows[0].rows()
		for ; n < len(windows) && rows+windows[n].rows() <= batchRows; n++ {
			windows[n].row = rows
			rows += windows[n].rows()
		}
		batches = append(batches, windows[:n])
		windows = windows[n:]
	}
	return batches
}
