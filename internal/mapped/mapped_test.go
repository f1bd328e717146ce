//go:build unix

package mapped

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCuttingAFileInMidReadIsAnError(t *testing.T) {
	f, err := os.Create(filepath.Join(t.TempDir(), "weights"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	f.WriteString(strings.Repeat("x", 1<<18))
	m, err := Open(f)
	if m == nil || err != nil {
		t.Fatal(m, err)
	}
	counted := 0
	err = m.Guard(func() {
		f.Truncate(0)
		counted = strings.Count(m.Data(), "x")
	})
	if err == nil || counted != 0 {
		t.Errorf("it read %d bytes, and gave %v", counted, err)
	}
}
