package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/config"
	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// greeting is what `yourcall lead` prints as it starts.
type greeting struct {
	leadFlags
	token, home, page string
	shared            []mcp.Shared
	notText           []string
	address           netip.AddrPort
	session           state.Ref
}

func (g greeting) text() string {
	var b strings.Builder
	row := func(label, format string, a ...any) {
		fmt.Fprintf(&b, "  %-10s %s\n", label, fmt.Sprintf(format, a...))
	}
	fmt.Fprintf(&b, "%s: %s\n\n", g.name, g.description)
	row("Workspace", "%s (%s)", g.shared[0].Dir, text.Count(g.shared[0].Documents, "document"))
	for _, s := range g.shared[1:] {
		row("Memory", "%s as %s/ (%s)", s.Dir, s.Name, text.Count(s.Documents, "document"))
	}
	for _, line := range g.notText {
		row("Left out", "%s. Save it as UTF-8 to share it.", line)
	}
	base := g.base()
	row("MCP", "%s/mcp", base)
	row("SSE", "%s/sse", base)
	if g.address.Addr().IsUnspecified() {
		row("Listening", "on every network of this machine (%s)", net.JoinHostPort(g.host, strconv.Itoa(int(g.address.Port()))))
	}
	here := "--session " + g.session.ID
	if !config.IsDefaultHome(g.home) {
		here += " --home " + shellWord(g.home)
	}
	row("Your pane", "yourcall %s", here)
	if g.page != "" {
		row("Your page", "%s (to sign in: yourcall open %s)", g.page, here)
	}
	if len(g.shared) > 1 {
		b.WriteString("\nWarning: teammates can read every document in the memory directories, as in the workspace.\n")
	}
	name, address := clientName(g.name), base+"/mcp"
	asJSON, _ := json.Marshal(map[string]any{"mcpServers": map[string]any{name: map[string]any{ // Strings and maps cannot fail to encode.
		"type": "http", "url": address, "headers": map[string]string{"Authorization": "Bearer " + g.token},
	}}})
	fmt.Fprintf(&b, `
A teammate pastes one of these. They hold the team token, so pass them on in private.

Claude Code
  claude mcp add --transport http %[1]s %[2]s --header %[3]s

Codex (the first line belongs in the shell's profile)
  export YOURCALL_TEAM_TOKEN=%[4]s
  codex mcp add %[1]s --url %[2]s --bearer-token-env-var YOURCALL_TEAM_TOKEN

JSON config
  %[5]s

Waiting for questions. Ctrl-c stops the server.`, name, shellWord(address), shellWord("Authorization: Bearer "+g.token), shellWord(g.token), asJSON)
	return b.String()
}

func (g greeting) warning() string {
	if g.tlsCert != "" || g.address.Addr().IsLoopback() {
		return ""
	}
	return "Warning: the server listens beyond loopback without TLS, so the token, the documents and the answers cross the network in the clear. " +
		"Give --tls-cert and --tls-key, or --host 127.0.0.1 behind a tunnel."
}

// base is the address as a teammate would reach it. Nobody can connect to 0.0.0.0.
func (g greeting) base() string {
	host, scheme := strings.Trim(g.host, "[]"), "http"
	if g.address.Addr().IsUnspecified() {
		host = ownAddress()
	}
	if g.tlsCert != "" {
		scheme = "https"
		if g.certified != "" && g.address.Addr().IsUnspecified() {
			host = g.certified
		}
	}
	return (&url.URL{Scheme: scheme, Host: net.JoinHostPort(host, strconv.Itoa(int(g.address.Port())))}).String()
}

// ownAddress is the machine's first address on a real network, or else its name.
func ownAddress() string {
	networks, _ := net.Interfaces() // Without them the name serves.
	for _, n := range networks {
		if n.Flags&net.FlagRunning == 0 || strings.HasPrefix(n.Name, "docker") || strings.HasPrefix(n.Name, "br-") {
			continue
		}
		addresses, _ := n.Addrs()
		for _, a := range addresses {
			if ip, ok := a.(*net.IPNet); ok && ip.IP.To4() != nil && ip.IP.IsGlobalUnicast() {
				return ip.IP.String()
			}
		}
	}
	if name, err := os.Hostname(); err == nil {
		return name
	}
	return "localhost"
}

// clientName keeps to the characters that clients allow in a server's name.
func clientName(name string) string {
	words := regexp.MustCompile(`\w+`).FindAllString(name, -1)
	return cmp.Or(strings.Join(words, "-"), "lead-agent")
}

// shellWord is [text.ShellWord] with double quotes where they will do, as in the clients' own docs.
func shellWord(s string) string {
	if text.ShellWord(s) != s && !strings.ContainsAny(s, "\"$`\\!") {
		return `"` + s + `"`
	}
	return text.ShellWord(s)
}
