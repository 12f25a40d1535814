package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// transcript follows Claude Code's record of a conversation. Turning a dialog down
// fires no event and may leave the hook running, so only the tool's result there tells of it.
type transcript struct {
	path, tool string
	// start is the file's size when the dialog opened, and read how far it has been read.
	start, read int64
	// call is the id of the latest call of the tool.
	call string
}

func watchTranscript(e Event) *transcript {
	const lookBack = 4 << 20 // The call, which holds the plan, is among the last entries.
	size := fileSize(e.Transcript)
	return &transcript{path: e.Transcript, tool: e.Tool, start: size, read: max(0, size-lookBack)}
}

// ended reports whether the dialog was turned down and, for a plan, what the person typed as they did.
func (t *transcript) ended() (bool, []state.ChatAnswer) {
	for line := range bytes.Lines(readFrom(t.path, t.read)) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // A line that is half written is read again next time.
		}
		t.read += int64(len(line))
		if result, refused := t.refusalIn(line); refused && t.read > t.start {
			_, words, typed := strings.Cut(result, "the user said:")
			if !typed || t.tool != claudePlan {
				return true, nil
			}
			return true, []state.ChatAnswer{{Labels: []string{state.RequestChanges}, Words: strings.TrimSpace(words)}}
		}
	}
	return false, nil
}

// refusalIn notes a call of the tool in one entry, and returns the text of that call's result if it is an error.
func (t *transcript) refusalIn(line []byte) (result string, refused bool) {
	var entry struct {
		Message struct {
			Content []struct {
				Type, ID, Name string
				Call           string `json:"tool_use_id"`
				IsError        bool   `json:"is_error"`
				Content        any
			}
		}
	}
	_ = json.Unmarshal(line, &entry) // Most entries have another shape, and say nothing of a dialog.
	for _, block := range entry.Message.Content {
		if block.Type == "tool_use" && block.Name == t.tool {
			t.call = block.ID
		} else if block.IsError && block.Call == t.call && t.call != "" {
			result, _ = block.Content.(string)
			return result, true
		}
	}
	return "", false
}

// fileSize is 0 for anything but a regular file.
func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}

// modified is the zero time for a file that is not there.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// readFrom returns a regular file from an offset on, or nothing if it cannot be read.
func readFrom(path string, offset int64) []byte {
	f, size, err := repo.OpenRegular(os.OpenFile, path, 0)
	if err != nil {
		return nil
	}
	defer f.Close()
	rest := make([]byte, max(0, size-offset))
	n, _ := f.ReadAt(rest, offset) // What could be read will do.
	return rest[:n]
}
