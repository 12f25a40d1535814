package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const (
	// linkLife leaves time to set up an SSH tunnel first.
	linkLife = 15 * time.Minute
	// cookieLife is the most that browsers allow.
	cookieLife = 400 * 24 * time.Hour
)

// ensureToken returns the home's token, making it if need be. The caller holds the mirror's lock.
func ensureToken(store Home) (string, error) {
	path := store.Paths().Token()
	data, err := os.ReadFile(path)
	token, notText := text.Decode(data)
	if notText != nil {
		return "", fmt.Errorf("The mirror's token, %s, %w. Save it as UTF-8, or delete it to get a new one.", path, notText)
	}
	token = strings.TrimSpace(token)
	if token == "" && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		token = rand.Text() + rand.Text()
		err = state.WriteFile(path, []byte(token), 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("The mirror has no token: %w. Check the disk's space and permissions.", err)
	}
	return token, nil
}

func sign(key, message string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return hex.EncodeToString(mac.Sum(nil))
}

func same(a, b string) bool { return hmac.Equal([]byte(a), []byte(b)) }

// linkPath is named by a hash, which keeps whatever a request sends out of the path.
func linkPath(store Home, code string) string {
	return filepath.Join(store.Paths().Links(), sign(code, "link"))
}

// SignInLink returns a link that signs one browser in, once, and then shows a
// session, which need not exist yet, at a thread if one is given.
func (a Address) SignInLink(store Home, ref state.Ref, thread state.ThreadID) (string, error) {
	old, _ := os.ReadDir(store.Paths().Links()) // A missing directory holds nothing.
	for _, entry := range old {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > linkLife {
			_ = os.Remove(filepath.Join(store.Paths().Links(), entry.Name())) // Another process may be sweeping too.
		}
	}
	code := strings.ToLower(rand.Text())
	data, err := json.Marshal(ref)
	if err == nil {
		err = state.WriteFile(linkPath(store, code), data, 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("No sign-in link was made: %w. Check the disk's space and permissions.", err)
	}
	MarkUsed(store)
	link := a.URL(ref.ID)
	if thread != "" {
		link += "/" + string(thread)
	}
	return link + "?signin=" + code, nil
}

// redeem uses up a sign-in link's code, and reports whether it was good.
func (s *server) redeem(code string) bool {
	path := linkPath(s.store, code)
	info, statErr := os.Stat(path)
	data, readErr := os.ReadFile(path)
	// Of two requests with one code, only one can remove the file.
	if statErr != nil || readErr != nil || os.Remove(path) != nil || time.Since(info.ModTime()) > linkLife {
		return false
	}
	var ref state.Ref
	if json.Unmarshal(data, &ref) == nil && ref.ID != "" {
		s.expected.Store(ref.ID, ref)
	}
	return true
}

// cookie follows from the token alone, so it holds across restarts and ports.
// Browsers share cookies among a host's ports, so each home has its own name:
// a local mirror and a tunnelled one must not sign each other out.
func (s *server) cookie() *http.Cookie {
	return &http.Cookie{
		Name: "yourcall-" + sign(s.token, "cookie name")[:8], Value: sign(s.token, "cookie"),
		Path: "/", MaxAge: int(cookieLife.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
}

func bearerToken(r *http.Request) (token string, given bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

func (s *server) signedIn(r *http.Request) bool {
	if token, given := bearerToken(r); given {
		return same(token, s.token)
	}
	want := s.cookie()
	have, err := r.Cookie(want.Name)
	return err == nil && same(have.Value, want.Value)
}
