package tui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// editing is a pane that has handed the draft "Words" to an editor, which is the script.
func editing(t *testing.T, script string) *Seat {
	w := NewWorld(t)
	editor := filepath.Join(w.UserDir, "editor")
	w.Write(editor, script)
	s := w.Seat(OneFinding, "EDITOR=sh "+editor).Keys("e", "Words").See("Words")
	Eventually(t, "the draft", func() bool { return s.Draft() == "Words" })
	return s.Keys("C-o")
}

func TestPaneKilledUnderTheEditorGetsItsTextBack(t *testing.T) {
	t.Parallel()
	// The editor outlives the pane, as a graphical one does, so it must not hold the pane's lock.
	s := editing(t, `trap '' HUP; echo 'Other words' > "$1"; echo saved; exec sleep 60`).See("saved")
	pid, err := strconv.Atoi(s.Format("#{pane_pid}"))
	Must(t, err)
	t.Cleanup(func() { _ = syscall.Kill(-pid, syscall.SIGKILL) })
	Must(t, syscall.Kill(pid, syscall.SIGKILL))
	s.UntilAbandoned()
	Contains(t, s.Open().See("Other words").Keys("s", "s").Feedback(), "T1 Missing index\n> Other words\n")
	if left := s.EditorFiles(); len(left) > 0 {
		t.Errorf("%s is left", left[0])
	}
}

func TestASecondPaneLeavesTheEditorsFileAlone(t *testing.T) {
	t.Parallel()
	s := editing(t, `echo 'Other words' > "$1"; echo saved; read line`).See("saved")
	first := s.Pane
	s.Open().See("Missing index")
	if got := s.Draft(); got != "Words" {
		t.Fatalf("the draft is %q while the editor is open", got)
	}
	s.Tm.Keys(first, "Enter")
	Eventually(t, "the editor's text", func() bool { return s.Draft() == "Other words" && len(s.EditorFiles()) == 0 })
}

func TestAnEditorsFileThatIsNotUTF8IsKeptAndNamed(t *testing.T) {
	t.Parallel()
	s := editing(t, `printf 'caf\351' > "$1"`).See("is not UTF-8", "reply.md")
	s.UntilAbandoned()
	path := s.EditorFiles()[0]
	s.Open().See("is not UTF-8", "reply.md")
	if draft, file := s.Draft(), ReadFile(t, path); draft != "Words" || file != "caf\xe9" {
		t.Fatalf("the draft is %q, and the file holds %q", draft, file)
	}
	Must(t, os.WriteFile(path, []byte("café"), 0o600))
	s.Open().See("café")
}

func TestAnEditorsFileThatTheFirstReleaseLeftIsTakenBack(t *testing.T) {
	t.Parallel()
	s := NewWorld(t).Seat(OneFinding)
	ended := s.Command("version")
	Must(t, ended.Run())
	dir := state.NewStore(s.Home).Paths().Editing("1")
	record := fmt.Sprintf(`{"pid":%d,"session":%q,"thread":"T1","from":""}`, ended.Process.Pid, s.Ref().ID)
	s.Write(filepath.Join(dir, "loan.json"), record)
	s.Write(filepath.Join(dir, "reply.md"), "Old words\n")
	s.Open().See("Old words")
}
