//go:build live || clients

// Package live tries the real program with real clients: coding agents in `make live`, and MCP tools in `make clients`.
package live

import (
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
