package mode

import "slices"

// Stack is the open modes, of which the last has the keys. The screen under them all is not in it.
type Stack []Mode

// Top returns the mode that has the keys, or nil.
func (s Stack) Top() Mode {
	if len(s) == 0 {
		return nil
	}
	return s[len(s)-1]
}

// Without returns the stack below a mode, or all of it if the mode is not there.
func (s Stack) Without(m Mode) Stack {
	if i := slices.Index(s, m); i >= 0 {
		return slices.Clip(s[:i])
	}
	return s
}

// Is reports whether the top mode is an M.
func Is[M any](s Stack) bool {
	_, ok := s.Top().(M)
	return ok
}

// Open returns the highest mode of that type, even under others, or its zero value.
func Open[M any](s Stack) (none M) {
	for _, m := range slices.Backward(s) {
		if found, ok := m.(M); ok {
			return found
		}
	}
	return none
}
