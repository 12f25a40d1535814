package tui_test

import (
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
