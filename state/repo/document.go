package repo

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// MaxDocument is the most bytes of a file that can be reviewed.
const MaxDocument = 2 << 20

// ReadDocument returns the text of a file to review, with LF for CRLF, and in Markdown also for
// a CR alone. It reads any path, so one that comes from an agent goes through [Roots.Find] first.
func ReadDocument(abs string) (string, error) {
	name := clipPath(abs)
	data, err := ReadStart(abs, MaxDocument+1)
	if err != nil {
		return "", err
	}
	if len(data) > MaxDocument {
		return "", refusal.New(refusal.ErrTooLarge,
			"%s is over %d MiB, the most that can be reviewed. Give a smaller file.", name, MaxDocument>>20)
	}
	document, err := text.Decode(data)
	switch {
	case errors.Is(err, text.ErrBinary):
		return "", refusal.New(refusal.ErrRefused, "%s is binary: it holds a zero byte. Give a text file in UTF-8.", name)
	case err != nil:
		return "", refusal.New(refusal.ErrRefused, "%s %v. Convert it to UTF-8.", name, err)
	case strings.TrimSpace(document) == "":
		return "", refusal.New(refusal.ErrNotFound, "%s is empty, so there is nothing to review. Write it first.", name)
	}
	if IsMarkdown(abs) {
		return text.MarkdownLineEnds(document), nil
	}
	return document, nil
}

// IsMarkdown reports whether a file's name says that it is Markdown.
func IsMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(path)))
}

// ReadStart returns at most that many bytes of a regular file at any path, or says why it cannot.
func ReadStart(abs string, limit int64) ([]byte, error) {
	data, err := readStart(abs, limit)
	if err != nil {
		return nil, unreadable(clipPath(abs), err)
	}
	return data, nil
}

// readStart returns at most that many bytes of a regular file.
func readStart(path string, limit int64) ([]byte, error) {
	f, _, err := OpenRegular(os.OpenFile, path, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}

// OpenRegular opens a file for reading, with [os.OpenFile] or that of an [os.Root], and further flags.
// It refuses anything but a regular file as invalid, and never waits, as it would on a pipe.
func OpenRegular(open func(string, int, fs.FileMode) (*os.File, error), path string, flags int) (f *os.File, size int64, err error) {
	if f, err = open(path, os.O_RDONLY|syscall.O_NONBLOCK|flags, 0); err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err == nil {
		err = requireRegular(clipPath(path), info)
	}
	if err != nil {
		f.Close()
		return nil, 0, err
	}
	return f, info.Size(), nil
}

func requireRegular(name string, info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return refusal.New(refusal.ErrInvalid, "%s is a directory. Give a file in it.", name)
	case !info.Mode().IsRegular():
		return refusal.New(refusal.ErrInvalid, "%s is a pipe, a socket or a device. Give a regular file.", name)
	}
	return nil
}

func unreadable(name string, err error) error {
	switch {
	case errors.Is(err, refusal.ErrInvalid):
		return err
	case errors.Is(err, fs.ErrNotExist):
		return refusal.New(refusal.ErrNotFound, "%s does not exist. Check the path.", name)
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return refusal.New(refusal.ErrRefused, "%s cannot be read (%v). Check the path and its permissions.", name, err)
}
