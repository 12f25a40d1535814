package state

import (
	"errors"
	"fmt"
)

// The kinds of refusal, for errors.Is. A refused call has changed nothing.
var (
	// ErrInvalid is input that makes no sense.
	ErrInvalid = errors.New("invalid")
	// ErrNotFound is an id or a name that nothing has.
	ErrNotFound = errors.New("not found")
	// ErrRefused is a sensible request that a rule forbids.
	ErrRefused = errors.New("refused")
	// ErrTooLarge is input past a limit.
	ErrTooLarge = errors.New("too large")
)

type refusal struct {
	kind error
	text string
}

func (r refusal) Error() string { return r.text }
func (r refusal) Unwrap() error { return r.kind }

func invalid(format string, a ...any) error  { return refusal{ErrInvalid, fmt.Sprintf(format, a...)} }
func notFound(format string, a ...any) error { return refusal{ErrNotFound, fmt.Sprintf(format, a...)} }
func refused(format string, a ...any) error  { return refusal{ErrRefused, fmt.Sprintf(format, a...)} }
func tooLarge(format string, a ...any) error { return refusal{ErrTooLarge, fmt.Sprintf(format, a...)} }

// FileError is a file that cannot be parsed, or that is newer than this
// program. Such a file is never overwritten.
type FileError struct {
	Path  string
	Newer bool
	Cause error
}

func (e *FileError) Error() string {
	if e.Newer {
		return fmt.Sprintf("%s was written by a newer yourcall (%v), and is left as it is. Upgrade yourcall.", e.Path, e.Cause)
	}
	return fmt.Sprintf("%s is damaged (%v), and is left as it is. Run `yourcall doctor`.", e.Path, e.Cause)
}

func (e *FileError) Unwrap() error { return e.Cause }

func notSaved(err error) error {
	return fmt.Errorf("Nothing was saved: %w. Check the disk's space and permissions, and try again.", err)
}
