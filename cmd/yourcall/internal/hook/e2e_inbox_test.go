package hook_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func TestTheCommandsShowAndAcceptATurn(t *testing.T) {
	r := newReplay(t, "claude")
	r.Put("a.txt", "one\n")
	r.Commit("Start")
	r.serve().play(r.prompt("Build it"))
	Lacks(t, r.Run("status", "--all"), "agent")
	r.Put("a.txt", "two\n")
	r.play(r.stop("", "Which port?"))
	Contains(t, r.Run("status", "--all"), "▲ 1 agent needs you")
	Contains(t, r.Run("agents"), "●", "claude", "finished <1m ago", "Which port?")
	var agents []struct {
		State, Doing, Thread string
		NeedsYou             bool `json:"needs_you"`
	}
	Must(t, json.Unmarshal([]byte(r.Run("agents", "--json")), &agents))
	if got := fmt.Sprint(agents); got != "[{idle finished T1 true}]" {
		t.Fatalf("the agents are %s", got)
	}

	Contains(t, r.Run("reply", "T1", "--choose", "Accept"), "Accepted T1.")
	Lacks(t, r.Run("status", "--all"), "agent")
	if feedback := r.Snapshot().Feedback; len(feedback) > 0 {
		t.Fatalf("the agent is told %+v", feedback)
	}
	Contains(t, r.Run("review", "--diff", "turn"), "T2")
	Contains(t, r.Run("show", "T2"), "The last turn: Build it", "+two")
	r.Run("comment", "T1", "1", "--text", "8080")
	Contains(t, r.Run("show", "T1"), "8080")
}

func TestTheInboxAlertsForAnAgentThatIsOutOfSight(t *testing.T) {
	r := newReplay(t, "claude")
	log := filepath.Join(r.UserDir, "log")
	r.Write(filepath.Join(r.Home, "config.toml"), `alert_command = 'echo "$YOURCALL_TITLE" >> `+log+`'`)
	tm := r.Terminal(120, 30)
	inbox := tm.Start(Binary(), "inbox")
	tm.See(inbox, "Nothing needs you")
	alerted := func(want string) {
		t.Helper()
		Eventually(t, "the alert", func() bool { got, _ := os.ReadFile(log); return string(got) == want })
	}
	r.serve().play(r.prompt("Build it"), r.asks())
	alerted("shop-api\n")
	r.play(r.ran(), r.stop("", "Built."))
	alerted("shop-api\nshop-api\n")
}

func TestAHookGivesUpOnASlowGitAndLeavesNothingRunning(t *testing.T) {
	r := newReplay(t, "claude")
	r.Put("a.txt", "one\n")
	r.Commit("Start")
	bin, started := t.TempDir(), filepath.Join(r.UserDir, "started")
	r.Script(filepath.Join(bin, "git"), "sleep 600 & echo $! >>"+started+"; wait")
	r.Env = append(r.Env, "YOURCALL_READ_SECONDS=1", "PATH="+bin+":/usr/bin:/bin")
	began := time.Now()
	r.play(r.prompt("Build it"), r.stop("", "Built."))
	if took := time.Since(began); took > Patience {
		t.Errorf("the two hooks took %v", took)
	}
	r.is(state.DoingFinished, "Built.")
	Contains(t, r.OwnThread().Turns.Unsure, "uncertain")
	pids, _ := os.ReadFile(started)
	for _, field := range strings.Fields(string(pids)) {
		pid, _ := strconv.Atoi(field)
		Eventually(t, "git's child to end", func() bool { return !Running(pid) })
	}
}
