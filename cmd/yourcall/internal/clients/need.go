package clients

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// document is a file of settings, JSON or TOML.
type document interface {
	String() string
	get(path ...string) any
	set(path []string, value any) error
	remove(path ...string) error
}

// need is one thing that a client's file must hold.
type need struct {
	// what names it in a report: "the server".
	what string
	// within is the object or list that it goes into, which add makes if need be.
	within []string
	// Both change nothing where there is nothing to do.
	add, remove func(document) error
}

// field is one setting of the server's entry.
type field struct {
	// key may be dotted.
	key   string
	value any
	// accepts reports whether what the person has there will do. Without it only value will.
	accepts func(have any) bool
}

func anything(any) bool { return true }

func atLeast(key string, least int) field {
	return field{key, least, func(have any) bool {
		n, _ := plain(have).(float64)
		return n >= float64(least)
	}}
}

// plain returns a value as it reads back from JSON, so that values can be compared.
func plain(value any) (back any) {
	data, _ := json.Marshal(value)
	_ = json.Unmarshal(data, &back) // What cannot be written equals nothing.
	return back
}

// entry is the server's entry under key. What the person has added to it stays.
func entry(key string, fields ...field) need {
	path := []string{key, name}
	return need{
		what: "the server", within: path[:1],
		add: func(d document) error {
			for _, f := range fields {
				at := slices.Concat(path, strings.Split(f.key, "."))
				have := d.get(at...)
				if reflect.DeepEqual(plain(have), plain(f.value)) || have != nil && f.accepts != nil && f.accepts(have) {
					continue
				}
				if err := d.set(at, f.value); err != nil {
					return err
				}
			}
			return nil
		},
		remove: func(d document) error { return d.remove(path...) },
	}
}

const permission = "permission for its tools"

// rule is a text in a list of permissions.
func rule(text string, path ...string) need {
	index := func(d document) int { list, _ := d.get(path...).([]any); return slices.Index(list, any(text)) }
	return need{
		what: permission, within: path,
		add: func(d document) error {
			if index(d) >= 0 {
				return nil
			}
			return d.(*jsonFile).push(path, text)
		},
		remove: func(d document) error { return d.remove(append(slices.Clone(path), strconv.Itoa(index(d)))...) },
	}
}

// planModePolicy lets Gemini CLI use yourcall's tools in plan mode, which otherwise leaves only those that read.
// The file is yourcall's by its name. Rules that the person has put in it are theirs, and stay.
func planModePolicy() need {
	const policy = `[[rule]]
mcpName = "` + name + `"
toolName = "*"
modes = ["plan"]
decision = "allow"
priority = 1
`
	return need{
		what: "permission for its tools in plan mode",
		add: func(d document) error {
			if d.get("rule") != nil {
				return nil
			}
			return d.(*tomlFile).reset(strings.TrimLeft(d.String()+"\n", "\n") + policy)
		},
		remove: func(d document) error { return d.(*tomlFile).reset(strings.Replace(d.String(), policy, "", 1)) },
	}
}

// handler is a hook's command, in the shape that Claude Code, Codex and Gemini CLI share.
type handler struct {
	Name        string `json:"name,omitempty"`
	Type        string `json:"type"`
	Command     string `json:"command"`
	Timeout     int    `json:"timeout"`
	Async       bool   `json:"async,omitempty"`
	AsyncRewake bool   `json:"asyncRewake,omitempty"`
	// RewakeSummary is what Claude Code shows of a wake, and RewakeMessage what it tells the model before the hook's words.
	RewakeSummary string `json:"rewakeSummary,omitempty"`
	RewakeMessage string `json:"rewakeMessage,omitempty"`
}

// group is handlers for the tools whose names match a pattern, or with none for every tool.
type group struct {
	Handlers []handler `json:"hooks"`
	Matcher  string    `json:"matcher,omitempty"`
}

func on(matcher string, handlers ...handler) group { return group{handlers, matcher} }

// hooks is a group of its own among an event's hooks.
func (s Server) hooks(event string, handlers ...handler) need {
	return s.groups(event, on("", handlers...))
}

// groups is all that yourcall has among an event's hooks.
func (s Server) groups(event string, groups ...group) need {
	path := []string{"hooks", event}
	current := func(d document) bool {
		found := s.hooksIn(d, event)
		for _, g := range groups {
			for _, h := range g.Handlers {
				if len(found) == 0 || matcherOf(d, found[0].at) != g.Matcher || !serves(d.get(found[0].at...), h) {
					return false
				}
				found = found[1:]
			}
		}
		return len(found) == 0
	}
	remove := func(d document) error {
		for _, h := range slices.Backward(s.hooksIn(d, event)) {
			at := h.at
			if members, _ := d.get(at[:4]...).([]any); len(members) == 1 {
				at = at[:3]
			}
			if err := d.remove(at...); err != nil {
				return err
			}
		}
		return nil
	}
	return need{what: "the hooks", within: path, remove: remove, add: func(d document) error {
		if current(d) {
			return nil
		}
		if err := remove(d); err != nil {
			return err
		}
		for _, g := range groups {
			if err := d.(*jsonFile).push(path, g); err != nil {
				return err
			}
		}
		return nil
	}}
}

// foundHook is one of yourcall's in a client's file, with the path to its handler.
type foundHook struct {
	hookCall
	at []string
}

// hooksIn returns yourcall's hooks for an event, from whichever installation.
func (s Server) hooksIn(d document, event string) (found []foundHook) {
	present, _ := d.get("hooks", event).([]any)
	for g := range present {
		list := []string{"hooks", event, strconv.Itoa(g), "hooks"}
		members, _ := d.get(list...).([]any)
		for h := range members {
			at := append(slices.Clone(list), strconv.Itoa(h))
			command, _ := d.get(append(at, "command")...).(string)
			if call, ours := s.readHook(command); ours {
				found = append(found, foundHook{call, at})
			}
		}
	}
	return found
}

// matcherOf returns the pattern of the group that holds a handler. A star means the same as none.
func matcherOf(d document, handler []string) string {
	matcher, _ := d.get(append(slices.Clone(handler[:3]), "matcher")...).(string)
	if matcher == "*" {
		return ""
	}
	return matcher
}

// serves reports whether a handler in a client's file has all that h has. Its timeout may be the person's own,
// but a hook that waits for them needs more than the few seconds that a hook otherwise gets.
func serves(have any, h handler) bool {
	const minute = 60
	members, _ := plain(have).(map[string]any)
	if timeout, _ := members["timeout"].(float64); h.Timeout >= week && timeout < minute {
		return false
	}
	for name, value := range plain(h).(map[string]any) {
		if name != "timeout" && members[name] != value {
			return false
		}
	}
	return true
}
