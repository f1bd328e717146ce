package server

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// checkSender keeps the pages of other sites, which a user's browser may have open, from using the server.
func (s *Server) checkSender(r *http.Request) error {
	if name := (&url.URL{Host: r.Host}).Hostname(); !s.goesBy(name, r) {
		return refusef(http.StatusForbidden, "the server does not go by the name %.100q; to allow it, start it with --host and that name", name)
	}
	if s.origins.Check(r) != nil {
		return refusef(http.StatusForbidden, "a page of another site may not use this server")
	}
	return nil
}

// goesBy reports whether a name is the server's. A site can point its own name at loopback
// (DNS rebinding), and the browser then takes the server for that site; only the name shows it.
func (s *Server) goesBy(name string, r *http.Request) bool {
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	isName := func(own string) bool { return strings.EqualFold(own, name) }
	if name == "" || isName("localhost") || isName(s.options.ListenName) || slices.ContainsFunc(s.options.Hosts, isName) {
		return true
	}
	// On a network, a server has names that it cannot know, unless it has been told them all.
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return len(s.options.Hosts) == 0 && local != nil && !local.IP.IsLoopback()
}
