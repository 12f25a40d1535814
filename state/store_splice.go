package state

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
)

// splicer encodes and decodes a session's file a thread at a time, and keeps
// each thread's bytes. A change mostly touches one thread, so every process
// pays for that one and not for the thousand beside it.
type splicer struct {
	// pieces holds, by the session's id, a []piece in the order of the threads' ids.
	pieces sync.Map
}

// piece is a thread and its JSON. Neither changes, so the pair stays true.
type piece struct {
	thread *Thread
	json   []byte
}

const threadsMember = `"threads":[`

// finder returns the function that finds the piece that a session last had for a thread's number.
func (s *splicer) finder(session string) func(number int) piece {
	stored, _ := s.pieces.Load(session)
	old, _ := stored.([]piece)
	return func(number int) piece {
		if i, ok := slices.BinarySearchFunc(old, number, func(p piece, n int) int { return p.thread.ID.Number() - n }); ok {
			return old[i]
		}
		return piece{}
	}
}

// encode is [encode] for a session.
func (s *splicer) encode(session *Session, use func(data []byte) error) error {
	find, pieces := s.finder(session.ID), make([]piece, len(session.Threads))
	for i, t := range session.Threads {
		if pieces[i] = find(t.ID.Number()); pieces[i].thread == t {
			continue
		}
		err := encode(t, func(data []byte) error {
			pieces[i] = piece{t, bytes.Clone(bytes.TrimSpace(data))}
			return nil
		})
		if err != nil {
			return err
		}
	}
	rest := *session
	rest.Threads = []*Thread{}
	return encode(&rest, func(frame []byte) error {
		at := bytes.Index(frame, []byte(threadsMember)) + len(threadsMember)
		size := len(frame)
		for _, p := range pieces {
			size += len(p.json) + 1
		}
		return jsonfile.WithBuffer(size, func(buf *bytes.Buffer) error {
			buf.Write(frame[:at])
			for i, p := range pieces {
				if i > 0 {
					buf.WriteByte(',')
				}
				buf.Write(p.json)
			}
			buf.Write(frame[at:])
			err := use(buf.Bytes())
			if err == nil {
				s.pieces.Store(session.ID, pieces)
			}
			return err
		})
	})
}

// decode is [decodeSession], to which it leaves any file that is not laid out as
// encode does it, and so every error.
func (s *splicer) decode(id, path string, data []byte) (*Session, error) {
	head, list, _ := bytes.Cut(data, []byte(threadsMember))
	// An older format may need a migration, which must see the threads too.
	present := bytes.HasPrefix(head, fmt.Appendf(nil, `{"format":%d,`, presentFormat))
	if pieces, tail, ok := s.split(id, list); ok && present {
		session, err := decodeSession(path, slices.Concat(head, []byte(threadsMember), tail))
		if err == nil && len(session.Threads) == 0 && !bytes.Contains(bytes.ToLower(tail), []byte(`"threads"`)) {
			for _, p := range pieces {
				session.Threads = append(session.Threads, p.thread)
			}
			if session.check() == nil {
				s.pieces.Store(id, pieces)
				return session, nil
			}
		}
	}
	return decodeSession(path, data)
}

// split reads the threads at the start of list, and returns what follows them.
func (s *splicer) split(id string, list []byte) (pieces []piece, tail []byte, ok bool) {
	find := s.finder(id)
	for more := true; more; list, more = bytes.CutPrefix(list, []byte(",")) {
		rest, ok := bytes.CutPrefix(list, []byte(`{"id":"T`))
		if !ok {
			return nil, nil, false
		}
		digits, _, _ := bytes.Cut(rest[:min(len(rest), 12)], []byte(`"`))
		p := find(number(string(digits)))
		if p.thread == nil || !bytes.HasPrefix(list, p.json) {
			p.thread = new(Thread)
			end, err := jsonfile.Parse(list, p.thread)
			if err == nil {
				err = kindOf(p.thread).Check(p.thread)
			}
			if err != nil || !utf8.Valid(list[:end]) {
				return nil, nil, false
			}
			p.json = bytes.Clone(list[:end])
		}
		pieces, list = append(pieces, p), list[len(p.json):]
	}
	return pieces, list, bytes.HasPrefix(list, []byte("]"))
}
