package repo

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Excerpt is the code at a thread's location, with a few lines around it.
type Excerpt struct {
	// Path is relative to the project.
	Path string
	// From and To are the lines that the location names.
	From, To int
	// First is the number of Lines[0].
	First int
	Lines []string
	// Warning is a sentence to show with lines that are not UTF-8, and is otherwise empty.
	Warning string
}

const (
	excerptContext = 3
	excerptLines   = 200
	excerptWidth   = 1000     // bytes of one line
	excerptScan    = 64 << 20 // bytes read to reach it
)

// ReadExcerpt reads path:12 or path:12-20, only ever from inside the project.
// It takes what [ParseLocation] does. Several ranges give the first, and a bare path the file's start.
func ReadExcerpt(project, location string) (*Excerpt, error) {
	parsed := ParseLocation(location)
	path := parsed.Path
	from, to := 1, 1
	if len(parsed.Ranges) > 0 {
		from, to = parsed.Ranges[0][0], parsed.Ranges[0][1]
	}
	if filepath.IsAbs(path) {
		if resolved, err := RealPath(path); err == nil {
			path, _ = filepath.Rel(Spelling(project), resolved) // An empty path is then refused like any other.
		}
	}
	f, err := openInside(project, path)
	if err != nil {
		return nil, err
	}
	defer f.Close()

	e := &Excerpt{Path: path, From: from, To: to, First: max(1, from-excerptContext)}
	last := min(to+excerptContext, e.First+excerptLines-1)
	source, err := readThroughLine(f, last)
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range strings.Lines(source) {
		number++
		if number > last {
			break
		}
		if strings.Contains(line, "\x00") {
			return nil, refusal.New(refusal.ErrRefused, "%s %v.", text.Clip(path), text.ErrBinary)
		}
		if number >= e.First {
			e.add(strings.TrimSuffix(line, "\n"))
		}
	}
	if number < from {
		return nil, refusal.New(refusal.ErrNotFound, "%s has no line %d.", text.Clip(path), from)
	}
	return e, nil
}

func (e *Excerpt) add(line string) {
	if len(line) > excerptWidth {
		end := excerptWidth
		for end > excerptWidth-utf8.UTFMax && !utf8.RuneStart(line[end]) {
			end--
		}
		line = line[:end] + "…"
	}
	if !utf8.ValidString(line) {
		e.Warning = fmt.Sprintf("%s %v, so some characters cannot be shown.", text.Clip(e.Path), text.ErrNotUTF8)
	}
	e.Lines = append(e.Lines, strings.ToValidUTF8(line, "\uFFFD"))
}

// openInside opens a regular file. Neither .. nor a symlink leads out of the project.
func openInside(project, path string) (*os.File, error) {
	root, err := os.OpenRoot(project)
	if err != nil {
		return nil, refusal.New(refusal.ErrNotFound, "The project %s is not there.", project)
	}
	defer root.Close()
	f, _, err := OpenRegular(root.OpenFile, path, 0)
	if errors.Is(err, refusal.ErrInvalid) {
		return nil, refusal.New(refusal.ErrNotFound, "%s is not a file.", text.Clip(path))
	} else if err != nil {
		return nil, refusal.New(refusal.ErrNotFound, "%s is not in the project.", text.Clip(path))
	}
	return f, nil
}

// readThroughLine returns the start of a file as text, through that line if it has one.
// The pane asks again each second, so a large file is read no further than needed.
func readThroughLine(r io.Reader, last int) (string, error) {
	var data bytes.Buffer
	for size := 64 << 10; ; size *= 4 {
		_, err := io.CopyN(&data, r, int64(size-data.Len()))
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		// The data may end inside a character, so it is the caller that checks the lines which it shows.
		source, _ := text.Decode(data.Bytes())
		if err != nil || size >= excerptScan || strings.Contains(source, "\x00") || strings.Count(source, "\n") >= last {
			return source, nil
		}
	}
}
