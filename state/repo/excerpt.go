package repo

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Excerpt is the code at a thread's location, with a few lines around it.
type Excerpt struct {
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

// ReadExcerpt reads the lines from one number to another, of a file that [Roots.Find] has found.
func ReadExcerpt(abs string, from, to int) (*Excerpt, error) {
	name := text.Clip(filepath.Base(abs))
	f, _, err := OpenRegular(os.OpenFile, abs, syscall.O_NOFOLLOW)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer f.Close()

	e := &Excerpt{First: max(1, from-excerptContext)}
	last := min(max(from, to)+excerptContext, e.First+excerptLines-1)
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
			return nil, refusal.New(refusal.ErrRefused, "%s %v.", name, text.ErrBinary)
		}
		if number >= e.First {
			e.add(name, strings.TrimSuffix(line, "\n"))
		}
	}
	if number < from {
		return nil, refusal.New(refusal.ErrNotFound, "%s has no line %d.", name, from)
	}
	return e, nil
}

func (e *Excerpt) add(name, line string) {
	if len(line) > excerptWidth {
		end := excerptWidth
		for end > excerptWidth-utf8.UTFMax && !utf8.RuneStart(line[end]) {
			end--
		}
		line = line[:end] + "…"
	}
	if !utf8.ValidString(line) {
		e.Warning = fmt.Sprintf("%s %v, so some characters cannot be shown.", name, text.ErrNotUTF8)
	}
	e.Lines = append(e.Lines, strings.ToValidUTF8(line, "\uFFFD"))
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
