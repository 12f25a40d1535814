package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/clients"
	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/config"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

func (a *app) checkClients(c *checkup) {
	path, _ := lastingPath() // Under `go run` the clients can still be looked at.
	known, err := a.clients(path)
	if err != nil {
		c.fault("clients", err.Error(), "")
		return
	}
	found := false
	for i, client := range known {
		if client.Installed() {
			found = true
			a.checkClient(c, client, i, path)
		}
	}
	if !found {
		c.advise("clients", "None was found.", "`yourcall setup --help` names them. Any other MCP client can run `yourcall mcp`.")
	}
}

// checkClient judges a client, which has that index among the known ones, by the program that it starts.
func (a *app) checkClient(c *checkup, client clients.Client, index int, self string) {
	fix := "yourcall setup " + client.Name
	recorded, err := client.Recorded()
	var plan *clients.Plan
	if err == nil {
		asRecorded, _ := a.clients(recorded) // It has just worked.
		plan, err = asRecorded[index].Plan(false, a.store.Paths().Setup())
	}
	program, missing := exec.LookPath(recorded)
	plugin, hasPlugin := client.Plugin()
	switch {
	case err != nil:
		c.fault(client.Title, err.Error(), "")
	case hasPlugin:
		a.checkPlugin(c, client, plugin, self)
	case recorded == "":
		c.advise(client.Title, "It is not connected.", fix)
	case missing != nil:
		c.fault(client.Title, fmt.Sprintf("It is set to start %s, which cannot be run.", recorded), fix)
	case len(plan.Changes) > 0:
		var lacking []string
		for _, change := range plan.Changes {
			lacking = append(lacking, change.What...)
		}
		c.advise(client.Title, "It is connected, but not fully set up: "+listed(lacking)+".", fix)
	case !repo.SameFile(program, self):
		c.advise(client.Title, fmt.Sprintf("It starts %s, and this is %s.", recorded, self), fix+", if it should start this one.")
	default:
		c.fine(client.Title, "connected")
	}
}

// checkPlugin names what a plugin lacks of what setup would do. It has no path or home written into it.
func (a *app) checkPlugin(c *checkup, client clients.Client, plugin clients.Plugin, self string) {
	program, missing := exec.LookPath("yourcall")
	onPath := "put " + filepath.Dir(self) + " first on your PATH"
	switch {
	case missing != nil:
		c.fault(client.Title, "Its plugin starts yourcall from the PATH, which has none.", onPath+".")
	case a.isSetUp(client):
		c.advise(client.Title, "It is connected by its plugin, and also by setup. One is enough.", "yourcall setup "+client.Name+" --remove")
	case !plugin.Current:
		c.advise(client.Title, "It is connected, but its plugin's hooks or server are not those of this yourcall.", plugin.Update+", or upgrade yourcall.")
	case !config.IsDefaultHome(a.Home) && os.Getenv("YOURCALL_HOME") == "":
		c.advise(client.Title, "It is connected, but its plugin does not know of the home "+a.Home+".", "export YOURCALL_HOME before you start it.")
	case !repo.SameFile(program, self):
		c.advise(client.Title, fmt.Sprintf("Its plugin starts %s, and this is %s.", program, self), onPath+", if it should start this one.")
	default:
		c.fine(client.Title, "connected by its plugin")
	}
}
