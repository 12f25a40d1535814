package clients

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// A client with both the plugin and setup's entries runs both. The plugin's then give way, since only they
// can tell: setup's are in a file that is always read, while a plugin can be enabled in many places.

// Occasion is what one of the plugin's hooks has been run for.
type Occasion struct {
	Event, Tool      string
	Wait, Background bool
}

// SetupHandles reports whether the client also runs a hook of setup's for the occasion.
func SetupHandles(client string, o Occasion) bool {
	s, c, ok := asSetUp(client)
	if !ok {
		return false
	}
	hooks, err := read(c.files[len(c.files)-1])
	if err != nil {
		return false
	}
	return slices.ContainsFunc(s.hooksIn(hooks.doc, o.Event), func(h foundHook) bool {
		sameJob := h.has(waitFlag) == o.Wait && h.has(backgroundFlag) == o.Background
		return sameJob && matches(matcherOf(hooks.doc, h.at), o.Tool) && !isGone(h.path())
	})
}

// SetupServes reports whether the client also starts a server of setup's.
func SetupServes(client string) bool {
	_, c, ok := asSetUp(client)
	if !ok {
		return false
	}
	program, _ := c.Recorded() // A file that cannot be read starts nothing.
	return program != "" && !isGone(program)
}

func asSetUp(client string) (s Server, c Client, ok bool) {
	s.Path, _ = os.Executable() // It is needed only if the program has been given another name.
	home, err := os.UserHomeDir()
	c, ok = s.withPlugins(client, home)
	return s, c, ok && err == nil
}

func matches(matcher, tool string) bool {
	matched, _ := regexp.MatchString("^(?:"+matcher+")$", tool) // A faulty pattern matches nothing.
	return matcher == "" || matched
}

// isGone holds only for a whole path. A shell may make something of any other word.
func isGone(program string) bool { return filepath.IsAbs(program) && !onPath(program) }
