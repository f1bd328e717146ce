package hub

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

// settings are those of the Python client's environment variables that are honoured.
type settings struct {
	endpoint *url.URL
	cache    string
	token    string
	offline  bool
	patience time.Duration // for the next bytes
}

func readSettings() (s settings, err error) {
	s.endpoint, err = url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"))
	if err != nil || s.endpoint.Scheme != "https" && s.endpoint.Scheme != "http" || s.endpoint.Host == "" {
		return s, errors.New("HF_ENDPOINT must be an address that begins with https:// or http://")
	}
	s.token = strings.TrimSpace(os.Getenv("HF_TOKEN"))
	if strings.ContainsFunc(s.token, unicode.IsControl) {
		return s, errors.New("HF_TOKEN must be one line")
	}
	s.offline = slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(strings.TrimSpace(os.Getenv("HF_HUB_OFFLINE"))))
	if s.patience, _ = time.ParseDuration(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT") + "s"); s.patience <= 0 {
		s.patience = 30 * time.Second
	}
	s.cache, err = cacheFolder()
	return s, err
}

func cacheFolder() (string, error) {
	userCache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join("~", ".cache"))
	home := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(userCache, "huggingface"))
	folder := filepath.Clean(cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(home, "hub")))
	rest, isInHome := strings.CutPrefix(folder, "~"+string(filepath.Separator))
	if !isInHome {
		return folder, nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w: set HF_HOME to a folder for the cache", err)
	}
	return filepath.Join(user, rest), nil
}
