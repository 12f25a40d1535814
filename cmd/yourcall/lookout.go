package main

import (
	"context"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/hook"
)

// An agent that has hooks but no server has no process to keep its record true, so whatever shows it does that.

func (a *app) lookAtServerless() { (&hook.Lookout{Store: a.store}).LookAtServerless() }

func (a *app) followServerless(ctx context.Context) { (&hook.Lookout{Store: a.store}).Follow(ctx) }
