package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// editing is a pane that has handed the draft "Words" to an editor, which is the script.
func editing(t *testing.T, script string) *seat {
	w := newWorld(t)
	editor := filepath.Join(w.userDir, "editor")
	w.write(editor, script)
	s := w.seat(oneFinding, "EDITOR=sh "+editor).keys("e", "Words").see("Words")
	eventually(t, "the draft", func() bool { return s.draft() == "Words" })
	return s.keys("C-o")
}

func (s *seat) editorFiles() []string {
	paths, _ := filepath.Glob(state.NewStore(s.home).Paths().Editing("*", "reply.md"))
	return paths
}

func (s *seat) untilAbandoned() {
	s.t.Helper()
	eventually(s.t, "the pane to let go of the editor's file", func() bool {
		return len(state.NewStore(s.home).AbandonedEditing()) == 1
	})
}

func TestPaneKilledUnderTheEditorGetsItsTextBack(t *testing.T) {
	// The editor outlives the pane, as a graphical one does, so it must not hold the pane's lock.
	s := editing(t, `trap '' HUP; echo 'Other words' > "$1"; echo saved; exec sleep 60`).see("saved")
	pid, err := strconv.Atoi(s.format("#{pane_pid}"))
	must(t, err)
	t.Cleanup(func() { _ = syscall.Kill(-pid, syscall.SIGKILL) })
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	s.untilAbandoned()
	contains(t, s.open().see("Other words").keys("s", "s").feedback(), "T1 Missing index\n> Other words\n")
	if left := s.editorFiles(); len(left) > 0 {
		t.Errorf("%s is left", left[0])
	}
}

func TestASecondPaneLeavesTheEditorsFileAlone(t *testing.T) {
	s := editing(t, `echo 'Other words' > "$1"; echo saved; read line`).see("saved")
	first := s.pane
	s.open().see("Missing index")
	if got := s.draft(); got != "Words" {
		t.Fatalf("the draft is %q while the editor is open", got)
	}
	s.tm.keys(first, "Enter")
	eventually(t, "the editor's text", func() bool { return s.draft() == "Other words" && len(s.editorFiles()) == 0 })
}

func TestAnEditorsFileThatIsNotUTF8IsKeptAndNamed(t *testing.T) {
	s := editing(t, `printf 'caf\351' > "$1"`).see("is not UTF-8", "reply.md")
	s.untilAbandoned()
	path := s.editorFiles()[0]
	s.open().see("is not UTF-8", "reply.md")
	if draft, file := s.draft(), readFile(t, path); draft != "Words" || file != "caf\xe9" {
		t.Fatalf("the draft is %q, and the file holds %q", draft, file)
	}
	must(t, os.WriteFile(path, []byte("café"), 0o600))
	s.open().see("café")
}

func TestAnEditorsFileThatTheFirstReleaseLeftIsTakenBack(t *testing.T) {
	s := newWorld(t).seat(oneFinding)
	ended := s.command("version")
	must(t, ended.Run())
	dir := state.NewStore(s.home).Paths().Editing("1")
	record := fmt.Sprintf(`{"pid":%d,"session":%q,"thread":"T1","from":""}`, ended.Process.Pid, s.ref().ID)
	s.write(filepath.Join(dir, "loan.json"), record)
	s.write(filepath.Join(dir, "reply.md"), "Old words\n")
	s.open().see("Old words")
}
