//go:build pictures

// Package pictures takes the pictures of the manual from the real pane and browser. `make pictures` runs it.
package pictures

import (
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestMain(m *testing.M) {
	harness.OrdinaryChromium = true
	harness.Main(m)
}
