package state

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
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
}

const (
	excerptContext = 3
	excerptLines   = 200
	excerptWidth   = 1000     // bytes of one line
	excerptScan    = 64 << 20 // bytes read to reach it
)

// ReadExcerpt reads path:12 or path:12-20, only ever from inside the project.
// A column after the line is ignored, and a bare path gives the file's start.
func ReadExcerpt(project, location string) (*Excerpt, error) {
	e := parseLocation(location)
	if filepath.IsAbs(e.Path) {
		if real, err := filepath.EvalSymlinks(e.Path); err == nil {
			e.Path, _ = filepath.Rel(project, real)
		}
	}
	root, err := os.OpenRoot(project)
	if err != nil {
		return nil, notFound("The project %s is not there.", project)
	}
	defer root.Close()
	f, err := root.OpenFile(e.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // Non-blocking: it may be a FIFO.
	if err != nil {
		return nil, notFound("%s is not in the project.", clip(e.Path))
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, notFound("%s is not a file.", clip(e.Path))
	}
	if err := e.read(bufio.NewReader(io.LimitReader(f, excerptScan))); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Excerpt) read(r *bufio.Reader) error {
	e.First = max(1, e.From-excerptContext)
	last := min(e.To+excerptContext, e.First+excerptLines-1)
	for n := 1; n <= last; n++ {
		line, more, err := r.ReadLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if bytes.IndexByte(line, 0) >= 0 {
			return refused("%s is not text.", clip(e.Path))
		}
		if n >= e.First {
			text := strings.TrimPrefix(string(line), "\uFEFF")
			if len(text) > excerptWidth {
				text = text[:excerptWidth] + "…"
			}
			e.Lines = append(e.Lines, strings.ToValidUTF8(text, "\uFFFD"))
		}
		for more {
			_, more, _ = r.ReadLine()
		}
	}
	if e.First+len(e.Lines) <= e.From {
		return notFound("%s has no line %d.", clip(e.Path), e.From)
	}
	return nil
}

func parseLocation(location string) *Excerpt {
	e := &Excerpt{Path: strings.Replace(location, "#L", ":", 1), From: 1, To: 1}
	for range 2 { // path:line:column
		i := strings.LastIndexByte(e.Path, ':')
		from, to, _ := strings.Cut(strings.ReplaceAll(e.Path[i+1:], "L", ""), "-")
		if i < 0 || number(from) == 0 {
			break
		}
		e.Path, e.From, e.To = e.Path[:i], number(from), max(number(from), number(to))
	}
	return e
}
