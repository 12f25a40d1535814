package state

import (
	"errors"
	"fmt"

	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// The kinds of refusal, for errors.Is. A refused call has changed nothing.
var (
	// ErrInvalid is input that makes no sense.
	ErrInvalid = refusal.ErrInvalid
	// ErrNotFound is an id or a name that nothing has.
	ErrNotFound = refusal.ErrNotFound
	// ErrRefused is a sensible request that a rule forbids.
	ErrRefused = refusal.ErrRefused
	// ErrTooLarge is input past a limit.
	ErrTooLarge = refusal.ErrTooLarge
)

func invalid(format string, a ...any) error  { return refusal.New(ErrInvalid, format, a...) }
func notFound(format string, a ...any) error { return refusal.New(ErrNotFound, format, a...) }
func refused(format string, a ...any) error  { return refusal.New(ErrRefused, format, a...) }
func tooLarge(format string, a ...any) error { return refusal.New(ErrTooLarge, format, a...) }

// FileError is a file that cannot be parsed, or that is newer than this
// program. Such a file is never overwritten.
type FileError struct {
	Path  string
	Newer bool
	Cause error
}

func (e *FileError) Error() string {
	if e.Newer {
		return fmt.Sprintf("%s was written by a newer yourcall (%v), and is left as it is. "+
			"Upgrade yourcall, then restart whatever still runs the older one: the agent's MCP server, the pane or the team server.", e.Path, e.Cause)
	}
	return fmt.Sprintf("%s is damaged (%v), and is left as it is. Run `yourcall doctor`.", e.Path, e.Cause)
}

func (e *FileError) Unwrap() error { return e.Cause }

// isNewer reports whether err is a file that only a newer yourcall can read. Waiting does not mend that.
func isNewer(err error) bool { return errors.Is(err, jsonfile.ErrNewer) }
