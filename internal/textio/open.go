package textio

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Open opens a file for reading, and decompresses it if its name ends in .gz.
func Open(path string) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if !strings.EqualFold(filepath.Ext(path), ".gz") {
		return file, nil
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: the name ends in .gz, but this is not a gzip file (%v)", path, err)
	}
	return struct {
		io.Reader
		io.Closer
	}{unzipped, file}, nil
}

// Files returns path itself or, for a folder, the files below it in the order of
// their names. Hidden files, READMEs, licences and links to folders are left out.
func Files(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	files, err := appendFolder(nil, path)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder holds no files to read", path)
	}
	return files, err
}

func appendFolder(files []string, folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		switch stem, _, _ := strings.Cut(strings.ToUpper(entry.Name()), "."); stem {
		case "", "README", "LICENSE", "LICENCE":
			continue
		}
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case entry.IsDir():
			files, err = appendFolder(files, path)
		case err == nil && info.Mode().IsRegular():
			files = append(files, path)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
