package clients

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// pluginSystem is how a client keeps its plugins.
type pluginSystem struct {
	// settings is the file with the table of plugins. Within a plugin's entry, enabled leads to its switch.
	settings, table string
	enabled         []string
	// update and remove are its commands, which take a plugin's id.
	update, remove string
}

// Plugin is yourcall's, as a client has it installed.
type Plugin struct {
	// Update and Remove are the client's commands for that.
	Update, Remove string
	// Current reports whether it has the server and the hooks that this program would give it.
	Current bool
}

// Plugin returns yourcall's plugin, from whichever marketplace, if the client has it enabled for every project.
func (c Client) Plugin() (plugin Plugin, enabled bool) {
	if c.plugins.table == "" {
		return Plugin{}, false
	}
	o, err := read(file{Path: c.plugins.settings})
	if err != nil {
		return Plugin{}, false // Planning reports it.
	}
	table, _ := o.doc.get(c.plugins.table).(map[string]any)
	for _, id := range slices.Sorted(maps.Keys(table)) {
		marketplace, ours := strings.CutPrefix(id, name+"@")
		if ours && o.doc.get(append([]string{c.plugins.table, id}, c.plugins.enabled...)...) == true {
			return Plugin{
				Update: c.plugins.update + " " + id, Remove: c.plugins.remove + " " + id,
				Current: c.hasCurrentCopy(filepath.Join(c.dir, "plugins", "cache", marketplace, name)),
			}, true
		}
	}
	return Plugin{}, false
}

// hasCurrentCopy looks among the client's copies of the plugin, which are in a directory for each version.
func (c Client) hasCurrentCopy(cache string) bool {
	files, err := PluginFiles(c.Name)
	versions, _ := os.ReadDir(cache) // Without it there is no copy.
	return err == nil && slices.ContainsFunc(versions, func(version os.DirEntry) bool {
		dir := filepath.Join(cache, version.Name())
		if exists(filepath.Join(dir, ".orphaned_at")) { // Claude Code keeps a replaced copy for a while.
			return false
		}
		for path, want := range files {
			if have, _ := os.ReadFile(filepath.Join(dir, path)); string(have) != want {
				return false
			}
		}
		return true
	})
}

// PluginFiles returns the server's entry and the hooks for claude or codex, by their paths in the plugin's folder.
// They are what setup would write into empty files, for a program that is found on the PATH.
func PluginFiles(client string) (map[string]string, error) {
	c, _ := Server{Path: name, plugin: true}.withPlugins(client, "")
	files := map[string]string{}
	for _, f := range c.files {
		o := &Change{file: f}
		o.doc, _ = parseJSON("") // An empty text is an empty object.
		if err := o.edit(func(n need) func(document) error { return n.add }); err != nil {
			return nil, err
		}
		base := "mcp.json"
		if o.doc.get("hooks") != nil {
			base = "hooks.json"
		}
		files[filepath.Join(client, base)] = o.After
	}
	return files, nil
}

// withPlugins returns the client of that name, if it is one that the plugin is for.
func (s Server) withPlugins(client, home string) (Client, bool) {
	switch client {
	case "claude":
		return s.claude(home), true
	case "codex":
		return s.codex(home), true
	}
	return Client{}, false
}
