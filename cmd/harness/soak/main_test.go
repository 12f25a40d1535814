// Package soak kills the real program at random, and checks that no word is lost. `make soak` runs it at length.
package soak

import (
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
