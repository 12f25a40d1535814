package keys

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Set gives a binding the person's keys in place of its own. The error is the end of a sentence about the name.
func (m Map) Set(name string, typed []string) error {
	b, known := byName()[name]
	if !known {
		return fmt.Errorf("is no binding; %s", nearest(name))
	}
	keys := make([]string, len(typed))
	for i, key := range typed {
		var ok bool
		if keys[i], ok = spelled(key); !ok {
			return fmt.Errorf(`cannot have %q, which is not one key; write keys as in ["s", "ctrl+s", "enter", "f2"]`, key)
		}
	}
	if b.in&writing != 0 && !slices.ContainsFunc(keys, func(key string) bool { return !Types(key) }) {
		return errors.New(`is used while you write, so it needs a key that types nothing, such as "ctrl+g"`)
	}
	if name == "choose" && len(keys)%9 != 0 {
		return errors.New("needs nine keys, for the choices 1 to 9, or nine more for each further layout")
	}
	m[name] = keys
	return nil
}

// spelled returns a key as the views name it. It takes the spelling of the help too, such as Ctrl-s.
func spelled(typed string) (key string, ok bool) {
	parts := regexp.MustCompile(`(?is)^(ctrl[-+])?(alt[-+])?(shift[-+])?(.+)$`).FindStringSubmatch(norm.NFC.String(typed))
	if parts == nil {
		return "", false
	}
	held, key := strings.ToLower(strings.ReplaceAll(parts[1]+parts[2]+parts[3], "-", "+")), parts[4]
	others := map[string]string{" ": "space", "escape": "esc", "return": "enter", "pgdn": "pgdown", "pageup": "pgup", "pagedown": "pgdown"}
	if named := others[strings.ToLower(key)]; named != "" {
		return held + named, true
	}
	switch runes := []rune(key); {
	case len(runes) > 1:
		key = strings.ToLower(key)
		return held + key, regexp.MustCompile(`^(space|enter|esc|tab|up|down|left|right|home|end|pgup|pgdown|delete|f[1-9]|f1[0-2])$`).MatchString(key)
	case held == "shift+":
		return strings.ToUpper(key), unicode.IsLetter(runes[0])
	case held != "":
		key = strings.ToLower(key)
	}
	return held + key, unicode.IsGraphic([]rune(key)[0])
}

// Clash says which other binding of the same screen has a key that the person gave this one, or is nil.
func (m Map) Clash(name string) error {
	b := byName()[name]
	for _, key := range m[name] {
		for _, other := range Names() {
			rival := byName()[other]
			byDefault := slices.Contains(b.keys, key) && slices.Contains(rival.keys, key)
			if other != name && b.in&rival.in != 0 && slices.Contains(m.Of(other), key) && !byDefault {
				return fmt.Errorf("cannot have %q, which is the key of %s on the same screen; give %[2]s another first", key, other)
			}
		}
	}
	return nil
}

// nearest says which name may have been meant: those with its letters in any order, or with a word of it.
func nearest(name string) string {
	letters := func(s string) []rune { return slices.Sorted(slices.Values([]rune(s))) }
	near := slices.DeleteFunc(Names(), func(known string) bool {
		return !slices.Equal(letters(known), letters(name)) && !strings.Contains(known, name) && !strings.Contains(name, known)
	})
	if len(near) == 0 {
		return "the manual's page on the pane has their names"
	}
	return "the nearest is " + strings.Join(near, " or ")
}
