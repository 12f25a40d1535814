package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// unknown keeps the members that a newer version wrote. Every struct that a file holds embeds it.
type unknown = jsonfile.Unknown

// presentFormat is that of every file that is written. It is raised for a change that an older
// reader would get wrong. A new field needs nothing, and a new value of an enumeration a place in enums.
const presentFormat = 3

// kindOf returns how a file, or a part of one, is read. A kind has a migration for every format
// that the next does not only add to. One for sessions would be needed by [importFile.export] too.
func kindOf(file any) jsonfile.Kind {
	kind := jsonfile.Kind{Present: presentFormat, Enums: enums()}
	if _, isDrafts := file.(*Drafts); isDrafts {
		kind.Migrations = map[int]jsonfile.Migration{2: unpark}
	}
	return kind
}

var enums = sync.OnceValue(func() jsonfile.Enums {
	e := jsonfile.Enums{}
	jsonfile.Enumerate(e, Open, Deferred, Resolved)
	jsonfile.Enumerate(e, PersonSide, AgentSide)
	jsonfile.Enumerate(e, Terminal, Browser, CLI, Chat)
	jsonfile.Enumerate(e, Markdown, Mermaid, HTML)
	jsonfile.Enumerate(e, Working, Done)
	jsonfile.Enumerate(e, optionStatuses...)
	jsonfile.Enumerate(e, VerbEliminated, VerbRecommended, VerbAdded, VerbSelected, VerbReplied, VerbCommented, VerbStruck,
		VerbSuggested, VerbReverted, VerbAsked, VerbAttached, VerbResolved, VerbDeferred, VerbReopened, VerbNoted, VerbNothing)
	jsonfile.Enumerate(e, commentKinds...)
	jsonfile.Enumerate(e, PlanDialog, QuestionDialog)
	return e
})

// document is the content of a file.
type document interface {
	// check rejects valid JSON that the rules could not safely work on.
	check() error
}

// decode parses the file at path, which a person may have saved again by hand.
func decode(path string, data []byte, into document) error {
	content, err := text.Decode(data)
	if err != nil {
		return &FileError{Path: path, Cause: fmt.Errorf("it %w", err)}
	}
	if err = kindOf(into).Decode([]byte(content), into); err == nil {
		err = into.check()
	}
	if err != nil {
		return &FileError{Path: path, Newer: isNewer(err), Cause: err}
	}
	return nil
}

// load reads and decodes the file at path.
func load(path string, into document) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return decode(path, data, into)
}

// loadCached returns the file at path, or missing if there is none. It is shared, and must not be changed.
func loadCached[T any, P interface {
	*T
	document
}](cache *jsonfile.Cache[P], path string, missing P) (P, error) {
	file, err := cache.Read(path, func(data []byte) (P, error) {
		file := P(new(T))
		return file, decode(path, data, file)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return missing, nil
	}
	return file, err
}

// save replaces the file at path, whose lock must be held.
func save(path string, file document) error {
	return refusal.NotSaved(encode(file, func(data []byte) error { return atomicfile.WriteLocked(path, data, "") }))
}

// encode lends use the JSON of a file, or of a part of one.
func encode(file any, use func(data []byte) error) error {
	if err := kindOf(file).Check(file); err != nil {
		return invalid("Nothing was saved: %v.", err) // The file would look newer than any version.
	}
	data, err := jsonfile.Encode(file)
	if err != nil {
		return err
	}
	return use(data)
}
