package tui

import _ "github.com/yourcall-mcp/yourcall/cmd/harness/seed" // The properties take the same cases in every run.
