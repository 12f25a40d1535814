package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/keys"
)

// bind applies one line of the table [keys].
func bind(bindings keys.Map, name string, value any) error {
	if slices.Contains(Keys(), name) {
		return errors.New("is a setting, so it belongs above [keys]")
	}
	typed, err := asList(value)
	if err != nil {
		return errors.New(`must be a key in quotes or a list of them, such as ["s", "ctrl+s"]`)
	}
	return bindings.Set(name, typed)
}

// dropClashes gives a binding its default back if another has its key. It waits for the whole file, so that two
// can swap their keys, and the later line gives way. A default that is back may clash in turn.
func dropClashes(bindings keys.Map, lines map[string]int, complain func(line int, mistake string)) {
	for {
		names := slices.SortedFunc(maps.Keys(bindings), func(a, b string) int { return lines[b] - lines[a] })
		i := slices.IndexFunc(names, func(name string) bool { return bindings.Clash(name) != nil })
		if i < 0 {
			return
		}
		complain(lines[names[i]], fmt.Sprintf("%s %v", names[i], bindings.Clash(names[i])))
		delete(bindings, names[i])
	}
}
