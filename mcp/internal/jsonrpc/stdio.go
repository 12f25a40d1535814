package jsonrpc

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/yourcall-mcp/yourcall/state"
)

// Limits is a sentence for a client whose message has too many values.
const Limits = "The limits are 500 threads in a call, and 50 options, tags or quick replies in a thread."

// Stdio is what the library reads and writes in place of a client's streams. It passes on messages up to the
// limit, and refuses a longer one itself, without holding it in memory: mcp-go reads lines of any length.
type Stdio struct {
	// Ended is set when the input ends.
	Ended atomic.Bool

	in       *bufio.Reader
	pending  []byte
	requests requests
	// mu keeps the library's responses apart from those that are written here.
	mu  sync.Mutex
	out io.Writer
}

// NewStdio takes a client's streams.
func NewStdio(in io.Reader, out io.Writer) *Stdio {
	return &Stdio{in: bufio.NewReaderSize(in, 64<<10), out: out}
}

// Write gets one message of the library's in each call.
func (s *Stdio) Write(line []byte) (int, error) {
	// mcp-go leaves out the empty params of a request for roots, as it may, and the official Go client then
	// fails the whole call. Text cannot match by accident: inside a JSON string the quotes are escaped.
	const roots = `"inputRequests":{"roots":{"method":"roots/list"`
	message := bytes.Replace(bytes.TrimSpace(line), []byte(roots+`}`), []byte(roots+`,"params":{}}`), 1)
	return len(line), s.writeLine(s.requests.send(message))
}

func (s *Stdio) writeLine(message []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return writeFramed(s.out, "", message, "\n")
}

// writeFramed writes a message in one piece, or nothing for nil.
func writeFramed(w io.Writer, before string, message []byte, after string) error {
	if message == nil {
		return nil
	}
	_, err := w.Write(slices.Concat([]byte(before), message, []byte(after)))
	return err
}

func (s *Stdio) Read(p []byte) (int, error) {
	for len(s.pending) == 0 {
		var err error
		if s.pending, err = s.next(); err != nil && len(s.pending) == 0 {
			s.Ended.Store(true)
			return 0, err
		}
	}
	n := copy(p, s.pending)
	if s.pending = s.pending[n:]; len(s.pending) == 0 {
		s.pending = nil // Let a large message go.
	}
	return n, nil
}

// next returns the next message, or nothing for one that it refused.
func (s *Stdio) next() ([]byte, error) {
	var message []byte
	var refused *idFinder
	for {
		part, err := s.in.ReadSlice('\n')
		if refused == nil && len(message)+len(part) > state.MaxRequest+len("\r\n") {
			refused = new(idFinder)
			refused.scan(message)
			message = nil
		}
		if refused != nil {
			refused.scan(part)
		} else {
			message = append(message, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if refused == nil && len(bytes.TrimSpace(message)) == 0 {
			return nil, err // A blank line is no message, and mcp-go would answer it with an error.
		}
		why := "The message is over the limit of 16 MiB."
		if refused == nil {
			if refused, why = crowded(message), "The message has too many values. "+Limits; refused != nil {
				message = nil
			}
		}
		if refused != nil && err == nil {
			err = s.writeLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32600,"message":%q}}`, refused.id(),
				why+" Nothing was written. Split it into several calls."))
		}
		if message == nil {
			return nil, err
		}
		lines, unwritten := s.admit(message)
		return lines, cmp.Or(err, unwritten)
	}
}

// admit returns the lines that the library gets for one that came in: a batch becomes one for each of its messages.
func (s *Stdio) admit(line []byte) (lines []byte, err error) {
	messages, replies := s.requests.receive(bytes.TrimSpace(line))
	for _, reply := range replies {
		err = cmp.Or(err, s.writeLine(reply))
	}
	return bytes.Join(append(messages, nil), []byte("\n")), err
}

// Crowded reports whether JSON has more values than any valid call.
func Crowded(data []byte) bool { return crowded(data) != nil }

// crowded returns what it found in JSON that has more values than any valid call,
// and otherwise nil. Decoded, a value takes a hundred times the bytes that it took to send.
func crowded(data []byte) *idFinder {
	const mostValues = 400_000
	if len(data) < mostValues {
		return nil
	}
	f := new(idFinder)
	if f.scan(data); f.values <= mostValues {
		return nil
	}
	return f
}

// idFinder picks a request's id out of JSON that streams past. Clients put it first or last.
type idFinder struct {
	depth, values     int
	inString, escaped bool
	// member is the start of the top-level member being read.
	member []byte
	found  json.RawMessage
}

func (f *idFinder) scan(data []byte) {
	const longestMember = 256
	for _, b := range data {
		structural := !f.inString
		switch {
		case f.escaped:
			f.escaped = false
		case b == '"':
			f.inString = !f.inString
		case f.inString:
			f.escaped = b == '\\'
		case b == '{' || b == '[':
			f.depth++
			f.values++
		case b == ',':
			f.values++
		case b == '}' || b == ']':
			f.depth--
		}
		if structural && (f.depth == 1 && (b == ',' || b == '{') || f.depth == 0) {
			var m map[string]json.RawMessage
			if f.found == nil && len(f.member) > 0 && json.Unmarshal([]byte("{"+string(f.member)+"}"), &m) == nil {
				f.found = m["id"]
			}
			f.member = f.member[:0]
		} else if len(f.member) < longestMember {
			f.member = append(f.member, b)
		}
	}
}

func (f *idFinder) id() string { return cmp.Or(string(f.found), "null") }
