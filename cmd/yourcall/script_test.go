package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// TestCommands runs the scenarios in testdata. Besides yourcall they have
// `tool NAME ARGS`, one call by a new agent whose arguments are JSON or a file
// of the harness's testdata, and `exits N ARGS...`, which runs yourcall and wants that exit code.
func TestCommands(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "user"))
			env.Setenv("PATH", filepath.Dir(Binary())+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("YOURCALL_PANE", "off")
			env.Setenv("YOURCALL_WEB", "off")
			env.Cd = filepath.Join(env.WorkDir, "shop-api")
			return os.MkdirAll(env.Cd, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"tool": scriptTool, "exits": scriptExits},
	})
}

func scriptTool(ts *testscript.TestScript, _ bool, args []string) {
	if data, err := os.ReadFile(InRepository("cmd/harness/testdata", args[1])); err == nil {
		args[1] = strings.ReplaceAll(string(data), "\n", "")
	}
	requests := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + args[0] + `","arguments":` + args[1] + "}}\n"
	ts.Check(ts.Exec("sh", "-c", `printf %s "$0" | yourcall mcp`, requests))
}

func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec("yourcall", args[1:]...); err != nil {
		got = err.Error()
	}
	if _, err := strconv.Atoi(args[0]); err != nil || got != "exit status "+args[0] {
		ts.Fatalf("got %s, want %s", got, args[0])
	}
}
