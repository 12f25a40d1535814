// Package refusal holds the kinds of error with which state and the packages
// under it refuse a call. Package state exports them.
package refusal

import (
	"errors"
	"fmt"
)

// The kinds, for errors.Is.
var (
	ErrInvalid  = errors.New("invalid")
	ErrNotFound = errors.New("not found")
	ErrRefused  = errors.New("refused")
	ErrTooLarge = errors.New("too large")
)

type refusal struct {
	kind error
	text string
}

func (r refusal) Error() string { return r.text }
func (r refusal) Unwrap() error { return r.kind }

// New returns an error of that kind, whose text is whole sentences for a person or a model.
func New(kind error, format string, a ...any) error { return refusal{kind, fmt.Sprintf(format, a...)} }

// NotSaved is a write that the system refused. It is nil for nil.
func NotSaved(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("Nothing was saved: %w. Check the disk's space and permissions, and try again.", err)
}
