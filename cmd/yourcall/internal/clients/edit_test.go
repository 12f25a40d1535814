package clients

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// roundTrip connects a client whose first file holds text, checks that doing so
// again changes nothing and that disconnecting gives the text back, and returns the connected text.
func roundTrip(t *testing.T, home string, c Client, text string) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%v\nin:\n%s", err, text)
		}
	}
	path, ledger := c.files[0].Path, filepath.Join(home, "setup.json")
	must(os.MkdirAll(filepath.Dir(path), 0o700))
	must(os.WriteFile(path, []byte(text), 0o600))
	apply := func(disconnect bool) (changes int, result string) {
		plan, err := c.Plan(disconnect, ledger)
		must(err)
		_, err = plan.Apply(t.Context())
		must(err)
		data, err := os.ReadFile(path)
		must(err)
		return len(plan.Changes), string(data)
	}
	_, connected := apply(false)
	if program, _ := c.Recorded(); program != "/opt/it's here/yourcall" {
		t.Fatalf("starts %q in:\n%s", program, connected)
	}
	if changes, again := apply(false); changes > 0 || again != connected {
		t.Fatalf("a second run made:\n%s", again)
	}
	if _, back := apply(true); back != text {
		t.Fatalf("was %q\nis  %q\nby way of:\n%s", text, back, connected)
	}
	return connected
}

func sandbox(t *testing.T) (Server, string) {
	for _, name := range []string{"PATH", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	return Server{Path: "/opt/it's here/yourcall", Home: "/data/yourcall"}, t.TempDir()
}

func TestJSONComesBackByteForByte(t *testing.T) {
	s, home := sandbox(t)
	for _, text := range []string{
		"", "\n", "{}", "{\n}\n", "{ /* nothing */ }", "{\n  // nothing yet\n}\n", "\uFEFF{\"a\": 1}",
		`{"a":1e3,"mcpServers":{"b":{"command":"b"}}}`,
		"{\r\n\t\"a\": \"<\\u00e9>\", // why\r\n\t\"mcpServers\": {\r\n\t},\r\n}\r\n",
		"// head\n{\n    \"hooks\": {\"AfterTool\": []},\n    \"mcpServers\": null // none\n\n    // tail\n}\n// foot\n",
		"{\n  \"a\": 1 /* one\n  two */ }",
		`{"mcpServers": {"x": {}}, "mcpServers": {}}`,
		"{\n  \"hooks\": {\n    \"AfterAgent\": [\n      {\"hooks\": [{\"command\": \"cd x && yourcall hook\"}]} // mine\n    ]\n  }\n}\n",
	} {
		connected := roundTrip(t, home, s.gemini(home), text)
		if strings.Contains(text, "\r\n") && strings.Count(connected, "\n") != strings.Count(connected, "\r\n") {
			t.Errorf("mixed line ends in %q", connected)
		}
	}
}

func TestJSONOfAnyLayoutKeepsAllButItsSpaces(t *testing.T) {
	s, home := sandbox(t)
	rapid.Check(t, func(t *rapid.T) {
		gap := func() string {
			return rapid.SampledFrom([]string{"", " ", "\n", "\n  ", " // c,}\n", "/* c\n*/", "\r\n\t"}).Draw(t, "gap")
		}
		wrap := func(open, end string, items ...string) string {
			items = items[:rapid.IntRange(0, len(items)).Draw(t, "items")]
			for i := range items {
				items[i] = gap() + items[i] + gap()
			}
			if len(items) > 0 && rapid.Bool().Draw(t, "trailing comma") {
				items = append(items, "")
			}
			return open + strings.Join(items, ",") + gap() + end
		}
		text := wrap("{", "}", `"hooks":`+gap()+wrap("{", "}", `"AfterTool":`+wrap("[", "]", "{}", "7"), `"b":1`), `"mcpServers":`+wrap("{", "}", `"c":{}`), `"d":"}"`)
		o := &Change{file: s.gemini(home).files[0], exists: true, Before: text}
		var err error
		if o.doc, err = parseJSON(text); err != nil {
			t.Fatal(err)
		}
		kept := o.empties()
		if err := o.edit(func(n need) func(document) error { return n.add }); err != nil || o.doc.get("mcpServers", name, "command") != s.Path {
			t.Fatalf("%v in %q", err, o.doc)
		}
		if err := o.edit(func(n need) func(document) error { return n.remove }); err != nil || o.tidy(kept) != nil {
			t.Fatalf("%v in %q", err, o.doc)
		}
		if squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }; squeeze(o.After) != squeeze(text) {
			t.Fatalf("was %q\nis  %q", text, o.After)
		}
	})
}

func TestTOMLComesBackByteForByte(t *testing.T) {
	s, home := sandbox(t)
	for _, text := range []string{
		"", "# only a comment", "model = 'x'\n", "model = 'x'\n\n", "model = 'x'\r\n[a]\r\nb = 1 # c\r\n",
		"notes = '''\n[mcp_servers.yourcall]\ncommand = 'no'\n'''\nlist = [\n  ['a'],\n]\n",
		"[mcp_servers.yourcall_old]\ncommand = 'a'\n\n[[profiles.list]]\nx = 1\n# the end\n",
	} {
		roundTrip(t, home, s.codex(home), text)
	}
}

func TestAnEntryOfThePersonsIsBroughtUpToDateAndKeepsTheirSettings(t *testing.T) {
	s, home := sandbox(t)
	s.Home = ""
	f, err := parseTOML("[mcp_servers.\"yourcall\"] # ours\ncommand = '/old#1/yourcall' # moved\nargs = [\n  'mcp', '--tools', 'threads',\n]\ntool_timeout_sec = 60\nenv_vars = []\n\n# next\n[other]\n")
	if err == nil {
		err = s.codex(home).files[0].needs[0].add(f)
	}
	want := "[mcp_servers.\"yourcall\"] # ours\ncommand = \"/opt/it's here/yourcall\" # moved\nargs = [\n  'mcp', '--tools', 'threads',\n]\ntool_timeout_sec = 600\nenv_vars = []\ndefault_tools_approval_mode = \"approve\"\n\n# next\n[other]\n"
	if err != nil || f.text != want {
		t.Fatalf("%v:\n%s", err, f.text)
	}
	if err := f.remove("mcp_servers", name); err != nil || f.text != "\n# next\n[other]\n" {
		t.Fatalf("%v:\n%s", err, f.text)
	}
}

func TestAntigravityIsNotTakenForGeminiCLI(t *testing.T) {
	for file, want := range map[string]bool{
		"antigravity-cli/settings.json": false, "config/mcp_config.json": false, "GEMINI.md": false,
		"settings.json": true, "tmp/shop-api/logs.json": true,
	} {
		s, home := sandbox(t)
		path := filepath.Join(home, ".gemini", file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		if got := s.gemini(home).Installed(); got != want {
			t.Errorf("with only %s, installed is %v", file, got)
		}
	}
}
