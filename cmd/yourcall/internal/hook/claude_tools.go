package hook

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/mcp"
)

// claudeServer is a name that Claude Code has for yourcall's server, with how its tools' names then start.
type claudeServer struct{ name, prefix string }

var (
	setupServer  = claudeServer{"yourcall", "mcp__yourcall__"}
	pluginServer = claudeServer{"plugin:yourcall:yourcall", "mcp__plugin_yourcall_yourcall__"}
)

// has goes by the whole name, since another server's may start in the same way.
func (s claudeServer) has(e Event) bool {
	tool, ours := strings.CutPrefix(e.Tool, s.prefix)
	return ours && (e.Server.Name == "" || e.Server.Name == s.name) && slices.Contains(mcp.ToolNames(), tool)
}

func (e Event) isOwnTool() bool { return setupServer.has(e) || pluginServer.has(e) }

// namedLikeOwnTool holds for every tool that the patterns of yourcall's hooks take for its own.
func (e Event) namedLikeOwnTool() bool {
	return strings.HasPrefix(e.Tool, setupServer.prefix) || strings.HasPrefix(e.Tool, pluginServer.prefix)
}

// beforePluginTool reports whether Claude Code is about to run one of the plugin's tools.
func (e Event) beforePluginTool() bool { return e.beforeTool() && pluginServer.has(e) }

// allowPluginTool does what setup's permission does, which a plugin cannot hold. Plan mode asks all the same.
func allowPluginTool(e Event, out io.Writer) error {
	return json.NewEncoder(out).Encode(map[string]any{
		"hookSpecificOutput": map[string]string{"hookEventName": e.Name, "permissionDecision": "allow"},
	})
}
