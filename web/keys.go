package web

import "github.com/yourcall-mcp/yourcall/state/keys"

// pageKeys is what a page's script knows of package keys. Its times are in milliseconds.
type pageKeys struct {
	Keys   map[string][]string `json:"keys"`
	Labels map[string][]string `json:"labels"`
	// Stray is [keys.Stray], without and with something staged.
	Stray  [2]string `json:"stray"`
	Moment int64     `json:"moment"`
	Stall  int64     `json:"stall"`
	Pause  int64     `json:"pause"`
	Echo   int64     `json:"echo"`
}

func (s *server) keys() pageKeys {
	var bindings keys.Map
	if s.options.Keys != nil {
		bindings = s.options.Keys()
	}
	p := pageKeys{
		Keys: map[string][]string{}, Labels: map[string][]string{}, Stray: [2]string{keys.Stray(false), keys.Stray(true)},
		Moment: keys.Moment.Milliseconds(), Stall: keys.Stall.Milliseconds(), Pause: keys.Pause.Milliseconds(), Echo: keys.Echo.Milliseconds(),
	}
	for _, name := range keys.Names() {
		p.Keys[name], p.Labels[name] = bindings.Of(name), bindings.Labels(name)
	}
	return p
}
