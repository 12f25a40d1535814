//go:build bench

// Package bench measures the real program, for docs/performance.md. `make bench` runs it.
package bench

import (
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestMain(m *testing.M) {
	harness.OrdinaryChromium = true
	harness.Main(m)
}
