package tui

import (
	"bytes"
	"os"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
)

const (
	// colourReply begins the terminal's answer to the query for its background.
	colourReply = "\x1b]11;rgb"
	// escBracket begins that answer too, but it is also what Esc and then ] send.
	// escBracketKeys spells those two keys so that they can be nothing else.
	escBracket, escBracketKeys = "\x1b]", "\x1b[27u]"
)

// keyboard is the terminal's input, with that answer put together again if a
// slow link cuts it in two. The input parser would give up on the first part,
// and read the rest as keys: digits that answer threads, or letters in a draft.
type keyboard struct {
	*os.File
	held []byte
	// escaped is when the last read ended in an ESC, which could not be held: it may be the Esc key.
	escaped time.Time
	// overdue is set once the answer is no longer expected.
	overdue atomic.Bool
}

func newKeyboard(f *os.File) *keyboard {
	k := &keyboard{File: f}
	time.AfterFunc(10*time.Second, func() { k.overdue.Store(true) })
	return k
}

func (k *keyboard) Read(p []byte) (int, error) {
	const most = 64 // bytes in an answer
	if len(p) <= 2*most {
		return k.File.Read(p)
	}
	n, err := k.File.Read(p[:len(p)-2*most])
	if string(k.held) == escBracket && n > 0 && p[0] != colourReply[2] {
		k.held = []byte(escBracketKeys)
	}
	data := append(k.held, p[:n]...)
	// Until its timeout the parser still has that ESC.
	if !k.escaped.IsZero() && time.Since(k.escaped) > uv.DefaultEscTimeout && bytes.HasPrefix(data, []byte(colourReply[1:5])) {
		data = append([]byte{0x1b}, data...)
	}
	k.held, k.escaped = nil, time.Time{}
	if string(data) == escBracket && k.overdue.Load() {
		data = []byte(escBracketKeys)
	}
	if i := bytes.LastIndex(data, []byte(escBracket)); i >= 0 && len(data)-i <= most && unfinished(data[i:]) {
		data, k.held = data[:i], bytes.Clone(data[i:])
	}
	if bytes.HasSuffix(data, []byte{0x1b}) {
		k.escaped = time.Now()
	}
	if based := withBase(data); len(based) <= len(p) {
		data = based
	}
	return copy(p, data), err
}

// spelledAlt matches a key with Alt as kitty's protocol and xterm's spell it.
var spelledAlt = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[(?:(\d+)(?::\d+)?;([34]|13[12])u|27;([34]);(\d+)~)`)
})

// withBase gives those keys themselves as their base. The parser would leave nothing to tell them from Esc and then the key.
func withBase(data []byte) []byte {
	if !bytes.Contains(data, []byte("\x1b[")) {
		return data
	}
	return spelledAlt().ReplaceAll(data, []byte("\x1b[$1$4::$1$4;$2${3}u"))
}

// unfinished reports whether b is the start of a colour answer, and not the whole of one.
func unfinished(b []byte) bool {
	if rest, ok := bytes.CutPrefix(b, []byte(colourReply)); ok {
		return len(bytes.TrimLeft(bytes.TrimSuffix(rest, []byte{0x1b}), ":/0123456789abcdefABCDEF")) == 0
	}
	return bytes.HasPrefix([]byte(colourReply), b)
}
