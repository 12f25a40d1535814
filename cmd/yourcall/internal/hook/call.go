package hook

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"
	"strings"
)

// call is one use of a tool, as an event or a transcript gives it.
type call struct {
	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
}

// subject is what the clients' tools have in their input that says what they would do.
type subject struct {
	Command, URL, Query string
	File                string `json:"file_path"`
	Notebook            string `json:"notebook_path"`
	Questions           []struct{ Question string }
}

const codexPatch = "apply_patch"

// subject is zero for the tool of an MCP server, whose members may mean anything.
func (c call) subject() (s subject) {
	if !strings.HasPrefix(c.Tool, "mcp_") {
		_ = json.Unmarshal(c.Input, &s) // A member of another type leaves the others read.
	}
	return s
}

// key tells a call from others, since the event of a permission prompt has no id for it. It leaves out
// what differs between that event and the call's end, such as a reason, an answer or the person's own edit.
func (c call) key() string {
	s := c.subject()
	what := cmp.Or(s.Command, s.File, s.Notebook)
	if what == "" && !isDialog(c.Tool) {
		what = c.compactInput()
	}
	sum := sha256.Sum256([]byte(c.Tool + "\x00" + what))
	return hex.EncodeToString(sum[:8])
}

// compactInput is the same whatever the order of the input's members.
func (c call) compactInput() string {
	var input map[string]any
	if json.Unmarshal(c.Input, &input) != nil || len(input) == 0 {
		return ""
	}
	var compact strings.Builder
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(input) // It has just been read as JSON.
	return strings.TrimSpace(compact.String())
}

func isDialog(tool string) bool {
	switch tool {
	case claudePlan, claudeQuestions, codexQuestions, geminiPlan, geminiQuestions:
		return true
	}
	return false
}

// describe says what the call would do, as in "Bash: make test". Paths within dir are given from there.
func (c call) describe(dir string) string {
	s := c.subject()
	switch {
	case c.Tool == claudePlan, c.Tool == geminiPlan:
		return "Plan: leave plan mode and start work"
	case len(s.Questions) > 0:
		return "Question: " + s.Questions[0].Question
	case c.Tool == codexPatch:
		files := patchedFiles(s.Command)
		for i, file := range files {
			files[i] = within(dir, file)
		}
		return labelled("Edit", strings.Join(files, ", "))
	}
	return labelled(c.Tool, cmp.Or(s.Command, within(dir, cmp.Or(s.File, s.Notebook)), s.URL, s.Query, c.compactInput()))
}

func labelled(label, what string) string {
	if what == "" {
		return label
	}
	return label + ": " + what
}

func within(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// edited returns the absolute paths that the call names, if its tool is one that edits.
func (c call) edited(dir string) []string {
	var paths []string
	switch c.Tool {
	case "Edit", "MultiEdit", "Write", "NotebookEdit", "write_file", "replace":
		s := c.subject()
		if path := cmp.Or(s.File, s.Notebook); path != "" {
			paths = []string{path}
		}
	case codexPatch:
		paths = patchedFiles(c.subject().Command)
	}
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(dir, path)
		}
	}
	return paths
}

// patchedFiles returns the paths in a patch of Codex's. Its result would leave out the old name of a file that was moved.
func patchedFiles(patch string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if path, found := strings.CutPrefix(line, header); found {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}
