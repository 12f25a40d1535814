package plans

import (
	"strings"
	"testing"
)

func TestANameStaysInTheFolder(t *testing.T) {
	for name, want := range map[string]string{
		"../../.ssh/config": "ssh-config.md", "/etc/hosts": "etc-hosts.md", `..\up`: "up.md",
		".git": "git.md", "--force": "force.md", "a\x00b\nc": "a-b-c.md",
		"Café v1.2.MD": "Café-v1.2.md", strings.Repeat("計", 200): strings.Repeat("計", 40) + ".md",
		"..": "", "/": "",
	} {
		if got, _ := fileName(name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}
