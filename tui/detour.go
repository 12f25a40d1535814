package tui

import (
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/reader"
)

// visitMarked leaves a diff for a thread that is marked in it.
func (s *threads) visitMarked(id state.ThreadID) mode.Action {
	s.detour = s.reader.Leave(s.item(id))
	s.visit(s.item(id))
	return mode.Say("{marked_thread} goes back to the diff.")
}

// onDetour reports whether there is a diff to go back to. The way stays open while the person looks at further threads.
func (s *threads) onDetour() bool {
	return s.detour.From != s.list.Cursor && s.Find(s.detour.From).Thread != nil
}

// toMarkedAndBack is the one key for both ways.
func (s *threads) toMarkedAndBack() mode.Action {
	if !s.onDetour() {
		return s.visitMarked(s.reader.MarkedThread())
	}
	back := s.detour
	s.detour = reader.Detour{}
	s.reveal(back.From)
	s.reader.Return(back)
	return nil
}
