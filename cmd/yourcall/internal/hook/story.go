package hook

import (
	"bytes"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// story is what a client's transcript tells of the latest turn. No client documents its
// transcript, so an entry that is not understood says nothing.
type story struct {
	client, path string
	// turn is the client's id for the turn, if that is known.
	turn string
	// read is how far the file has been read.
	read int64

	// blocks are what the agent has said. Stale marks them as those of a turn that has stopped.
	blocks []string
	stale  bool
	// calling is set if the agent has called a tool since its last block.
	calling bool
	// end is nil for as long as the turn runs.
	end *ending
	// plan is set if the turn has proposed one.
	plan bool
	// message is the id of the message that gave the last block, where one is written more than once.
	message string

	// over has, by its key, when each call was last allowed, refused or finished. If it is nil, calls are not followed.
	over map[string]time.Time
	// keys has each call's key by the client's id for it.
	keys map[string]string
}

// ending is how a turn ended: as [state.TurnEnded], [state.TurnFailed] or [state.TurnInterrupted].
type ending struct {
	kind state.Happening
	at   time.Time
	// reason is the error.
	reason string
}

// catchUp reads what has been added to the transcript.
func (s *story) catchUp() {
	const most = 32 << 20 // A turn may be very long, and its end matters most.
	size := fileSize(s.path)
	if size < s.read {
		s.read = 0 // It has been written anew.
	}
	if size == s.read {
		return
	}
	s.read = max(s.read, size-most)
	for line := range bytes.Lines(readFrom(s.path, s.read)) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			return // A line that is half written is read again next time.
		}
		s.read += int64(len(line))
		switch s.client {
		case "claude":
			s.takeClaudes(line)
		case "codex":
			s.takeCodexs(line)
		case "gemini":
			s.takeGeminis(line)
		}
	}
}

// mentions is a cheap look at an entry, which saves parsing the long ones that are of no interest.
func mentions(line []byte, words ...string) bool {
	for _, word := range words {
		if bytes.Contains(line, []byte(word)) {
			return true
		}
	}
	return false
}

func (s *story) begin() {
	s.blocks, s.end, s.message = nil, nil, ""
	s.stale, s.calling, s.plan = false, false, false
}

// goOn takes a sign that the model is at work.
func (s *story) goOn() {
	if s.stale {
		s.begin()
	}
	s.end = nil
}

func (s *story) say(block string) {
	s.goOn()
	if strings.TrimSpace(block) != "" {
		s.blocks, s.calling = append(s.blocks, strings.Trim(block, "\r\n")), false
	}
}

func (s *story) callOver(key string, at time.Time) {
	if s.over != nil {
		s.over[key] = at
	}
}

func (s *story) lastBlock() string {
	if len(s.blocks) == 0 || s.calling {
		return ""
	}
	return s.blocks[len(s.blocks)-1]
}

// reply returns all that the agent has said. Last is its final block as an event gave it, which the transcript may not have yet.
func (s *story) reply(last string) string {
	blocks := s.blocks
	if final := strings.TrimSpace(last); final != "" && final != strings.TrimSpace(s.lastBlock()) {
		if s.stale {
			blocks = nil
		}
		blocks = append(blocks[:len(blocks):len(blocks)], strings.Trim(last, "\r\n"))
	}
	return strings.Join(blocks, "\n\n")
}
