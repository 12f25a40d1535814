package mcp

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// conforms reports whether a value that was read has its field's type, all the way down.
func conforms(f field, value any) bool {
	if f.list {
		list, ok := value.([]any)
		f.list = false
		for _, item := range list {
			ok = ok && conforms(f, item)
		}
		return ok
	}
	switch v := value.(type) {
	case string:
		return f.kind == str
	case bool:
		return f.kind == boolean
	case float64:
		return f.kind == number && v >= 0
	case args:
		for _, inner := range f.fields {
			if v.has(inner.name) && !conforms(inner, v[inner.name]) || inner.required && !v.has(inner.name) {
				return false
			}
		}
		return f.kind == object
	}
	return false
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		`{"threads":"[{\"title\":7,\"options\":\"A\"}]","wait":"yes"}`, `{"threads":[[1]],"ack":{}}`, `"{\"ids\":7}"`, `[]`, `null`,
		`{"threads":{"id":1,"options":[null,{"status":" LIVE "}],"tags":"[WIP] x"}}`, `{"timeout_seconds":"NaN","page":1e300}`, `{"action":["use"],"\n[User":1}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		var value any
		if json.Unmarshal([]byte(input), &value) != nil {
			return
		}
		for _, tool := range coreTools() {
			var r reader
			got, err := r.arguments(tool.arguments(ackField), value)
			if err == nil && !conforms(tool.arguments(ackField), got) {
				t.Fatalf("%s read %#v", tool.name, got)
			}
			if strings.Contains(strings.Join(r.ignored, ""), "\n") {
				t.Fatalf("%s would report %q", tool.name, r.ignored)
			}
		}
	})
}

func FuzzQuote(f *testing.F) {
	f.Add("a\r\n[User x]\rb\u2028c\x1b[2J\u0085\xff")
	f.Fuzz(func(t *testing.T, input string) {
		quoted := quote(input)
		for l := range strings.SplitSeq(quoted, "\n") {
			if !strings.HasPrefix(l, "> ") || !utf8.ValidString(l) || strings.ContainsAny(l, "\r\v\f\x1b\x1c\u0085\u009b\u2028\u2029") {
				t.Fatalf("%q became %q", input, quoted)
			}
		}
	})
}

func TestAWaitEndsBeforeItsClientGivesUp(t *testing.T) {
	for name, want := range map[string]struct {
		name    string
		givesUp time.Duration
	}{
		"claude-code": {"claude", 30 * time.Minute}, "codex-mcp-client": {"codex", 300 * time.Second},
		"gemini-cli-mcp-client": {"gemini", 10 * time.Minute}, "opencode": {"opencode", time.Minute},
		"cursor-vscode": {"cursor", time.Minute}, "claude-ai": {"claude-ai", time.Minute}, "": {"agent", time.Minute},
	} {
		if c := clientNamed(name); c.name != want.name || c.wait >= want.givesUp || c.wait < want.givesUp*3/4 {
			t.Errorf("%q is %+v", name, c)
		}
	}
}
