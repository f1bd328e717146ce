package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

var errNotFound = errors.New("no such file")

// An unreachableError says that the hub gave no answer, as against a refusal.
type unreachableError struct{ error }

// describe returns the commit that a revision names, and the hash of a file in it.
func (s *Snapshot) describe(ctx context.Context, revision, file string) (commit, hash string, err error) {
	answer, err := s.request(ctx, http.MethodHead, revision, file)
	if err != nil {
		return "", "", err
	}
	defer answer.Body.Close()
	commit = answer.Header.Get(commitHeader)
	hash = strings.Trim(strings.TrimPrefix(cmp.Or(answer.Header.Get(linkedHashHeader), answer.Header.Get("Etag")), "W/"), `"`)
	if !isHex(commit, commitDigits) || !isHex(hash, sha1Digits) && !isHex(hash, sha256Digits) {
		return "", "", fmt.Errorf("%s gives no commit and hash to check %s by, as a hub does", s.endpoint.Host, file)
	}
	return commit, hash, nil
}

const commitHeader, linkedHashHeader = "X-Repo-Commit", "X-Linked-Etag"

// request asks for a file, and gives up whenever nothing comes for a while.
func (s *Snapshot) request(parent context.Context, method, revision, file string) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(parent)
	watchdog := time.AfterFunc(s.patience, func() { cancel(fmt.Errorf("nothing came for %v (HF_HUB_DOWNLOAD_TIMEOUT)", s.patience)) })
	body := &watchedBody{ctx: ctx, cancel: cancel, watchdog: watchdog, patience: s.patience}
	answer, err := s.follow(ctx, method, s.endpoint.JoinPath(s.name, "resolve", revision, file))
	if err != nil {
		body.Close()
		return nil, cmp.Or(parent.Err(), err)
	}
	body.reader, answer.Body = answer.Body, body
	return answer, nil
}

type watchedBody struct {
	reader   io.Reader
	ctx      context.Context
	cancel   context.CancelCauseFunc
	watchdog *time.Timer
	patience time.Duration
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.watchdog.Reset(b.patience)
	n, err := b.reader.Read(p)
	if err != nil && err != io.EOF {
		err = fmt.Errorf("the download broke off: %w", cmp.Or(context.Cause(b.ctx), err))
	}
	return n, err
}

// Close ends the request, which closes the reader.
func (b *watchedBody) Close() error {
	b.watchdog.Stop()
	b.cancel(nil)
	return nil
}

// follow returns the answer at the end of any redirects. It follows them itself, as
// http.Client would take the token along to other ports and to subdomains.
func (s *Snapshot) follow(ctx context.Context, method string, address *url.URL) (*http.Response, error) {
	const maxRedirects = 10
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	for range maxRedirects {
		question, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
		if err != nil {
			return nil, err
		}
		question.Header.Set("User-Agent", "seqtag")
		question.Header.Set("Accept-Encoding", "identity")
		if s.token != "" && address.Scheme == s.endpoint.Scheme && address.Host == s.endpoint.Host {
			question.Header.Set("Authorization", "Bearer "+s.token)
		}
		answer, err := client.Do(question)
		if err != nil { // without the address, whose query may be a credential
			return nil, unreachableError{fmt.Errorf("%s cannot be reached: %w", address.Host, cmp.Or(context.Cause(ctx), errors.Unwrap(err), err))}
		}
		next, err := answer.Location()
		switch redirects := answer.StatusCode/100 == 3 && err == nil; {
		case answer.StatusCode == http.StatusOK:
			return answer, nil
		case !redirects:
			return nil, s.refusal(answer)
		case method == http.MethodHead && answer.Header.Get(linkedHashHeader) != "":
			return answer, nil // the store that has the file has other hashes
		}
		answer.Body.Close()
		if address.Scheme == "https" && next.Scheme != "https" {
			return nil, fmt.Errorf("%s redirects to an address that is not https", address.Host)
		}
		address = next
	}
	return nil, fmt.Errorf("%s redirects more than %d times", s.endpoint.Host, maxRedirects)
}

func (s *Snapshot) refusal(answer *http.Response) error {
	code := answer.StatusCode
	err := fmt.Errorf("%s answers %d %s", answer.Request.URL.Host, code, http.StatusText(code))
	switch {
	case code == http.StatusNotFound && s.commit != "" && answer.Request.Method == http.MethodHead:
		return errNotFound
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return unreachableError{err}
	case code != http.StatusNotFound && code != http.StatusUnauthorized && code != http.StatusForbidden:
		return err
	case s.token == "":
		return fmt.Errorf("%w: check the name, and set HF_TOKEN if the checkpoint is private or gated", err)
	}
	return fmt.Errorf("%w: check the name, and that HF_TOKEN may read the checkpoint", err)
}
