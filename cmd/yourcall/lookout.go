package main

import (
	"sync"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/hook"
)

// serverless outlasts a look, so that the next one reads only what a transcript has gained.
var serverless struct {
	sync.Once
	hook.Lookout
}

// lookAtServerless brings up to date the records of agents that have hooks but no server to do that.
func (a *app) lookAtServerless() {
	serverless.Do(func() { serverless.Store = a.store })
	serverless.LookAtServerless()
}
