package workspace

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/yourcall-mcp/yourcall/state"
)

const (
	maxDocument = 8 << 20
	// sniffed is how much of a file is read before a binary is given up on.
	sniffed = 8 << 10
)

var errBinary = errors.New("not text")

func readText(dir *os.Root, name string) (string, error) {
	// Without O_NONBLOCK, a pipe that has taken the file's place would hang the open.
	f, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxDocument {
		return "", errBinary
	}
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), sniffed)+bytes.MinRead))
	for _, most := range []int64{sniffed, maxDocument} {
		n, err := data.ReadFrom(io.LimitReader(f, most))
		if err != nil {
			return "", err
		}
		text := state.DecodeText(data.Bytes())
		if binary(text) {
			break
		}
		if n < most {
			return strings.ReplaceAll(fromWindows(text), "\r", "\n"), nil
		}
	}
	return "", errBinary
}

// binary allows for a few odd bytes, since text in an old encoding has them.
func binary(text string) bool {
	controls, invalid := 0, 0
	for _, r := range text {
		switch {
		case r == 0:
			return true
		case r == utf8.RuneError:
			invalid++
		case r < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1b", r):
			controls++
		}
	}
	return 20*controls > len(text) || 4*invalid > len(text) || strings.HasPrefix(text, "%PDF-")
}

// fromWindows reads the bytes that are not UTF-8 as Windows-1252.
func fromWindows(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			r = charmap.Windows1252.DecodeByte(text[i])
		}
		b.WriteRune(r)
	}
	return b.String()
}
