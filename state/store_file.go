package state

import (
	"errors"
	"fmt"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// unknown keeps the members that a newer version wrote. Every struct that a file holds embeds it.
type unknown = jsonfile.Unknown

// The kinds of file. Each has its own formats: a table has an entry for each
// format after the first, which is nil if that format only adds to the one before.
// Format 2 is the first whose readers keep the members that they do not know.
//
// A new field needs only the tag since:"2", and a new value of an enumeration a
// row in enums. A new format is for a change that an older reader would get wrong.
var (
	sessionKind     = fileKind{nil}
	volumeKind      = fileKind{nil}
	draftsKind      = fileKind{nil}
	decisionsKind   = fileKind{nil}
	preferencesKind = fileKind{nil}
	exportKind      = fileKind{nil}
)

// firstFormat is that of a new file, which keeps it for as long as it can hold what the file does.
const firstFormat = 1

type fileKind []jsonfile.Migration

func (k fileKind) formats() jsonfile.Kind { return jsonfile.Kind{Migrations: k, Enums: enums()} }

var enums = sync.OnceValue(func() jsonfile.Enums {
	e := jsonfile.Enums{}
	jsonfile.Since(e, 1, Open, Deferred, Resolved)
	jsonfile.Since(e, 1, PersonSide, AgentSide)
	jsonfile.Since(e, 1, Terminal, Browser, CLI)
	jsonfile.Since(e, 1, Markdown, Mermaid, HTML)
	jsonfile.Since(e, 1, Working, Done)
	jsonfile.Since(e, 1, optionStatuses...)
	jsonfile.Since(e, 1, VerbEliminated, VerbRecommended, VerbAdded, VerbSelected, VerbReplied, VerbCommented,
		VerbAttached, VerbResolved, VerbDeferred, VerbReopened, VerbNoted, VerbNothing)
	jsonfile.Since(e, 2, VerbStruck, VerbSuggested, VerbAsked)
	jsonfile.Since(e, 2, Strikeout, Suggestion)
	jsonfile.Since(e, 2, Chat)
	jsonfile.Since(e, 2, PlanDialog, QuestionDialog)
	return e
})

// document is the content of a file.
type document interface {
	// versioned returns the file's kind, and its member "format".
	versioned() (fileKind, *int)
	// check rejects valid JSON that the rules could not safely work on.
	check() error
}

func (s *Session) versioned() (fileKind, *int)         { return sessionKind, &s.Format }
func (v *volume) versioned() (fileKind, *int)          { return volumeKind, &v.Format }
func (d *Drafts) versioned() (fileKind, *int)          { return draftsKind, &d.Format }
func (b *decisionFile) versioned() (fileKind, *int)    { return decisionsKind, &b.Format }
func (f *preferencesFile) versioned() (fileKind, *int) { return preferencesKind, &f.Format }

// decode parses the file at path, which a person may have saved again by hand.
func decode(path string, data []byte, into document) error {
	content, err := text.Decode(data)
	if err != nil {
		return &FileError{Path: path, Cause: fmt.Errorf("it %w", err)}
	}
	kind, format := into.versioned()
	if err = kind.formats().Decode([]byte(content), into, format); err == nil {
		err = into.check()
	}
	if err != nil {
		return &FileError{Path: path, Newer: errors.Is(err, jsonfile.ErrNewer), Cause: err}
	}
	return nil
}

// encode lends use the bytes of a file, in the oldest format that can hold it.
func encode(file document, use func(data []byte) error) error {
	kind, format := file.versioned()
	if err := kind.formats().Raise(file, format); err != nil {
		return unwritable(err)
	}
	return jsonfile.Encode(file, use)
}

// unwritable refuses a value that would make a file look newer than any version.
func unwritable(err error) error { return invalid("Nothing was saved: %v.", err) }
