package host

import "strings"

// Visible reports whether the person can see the terminal of the process with that id. Only tmux says so.
func Visible(pid int) bool {
	p, _ := locate(lineage(pid))
	t, ok := p.(tmuxPane)
	if !ok {
		return false
	}
	// A window that several sessions share is listed once for each.
	const shows = "#{&&:#{session_attached},#{&&:#{window_active},#{?window_zoomed_flag,#{pane_active},1}}}"
	panes, err := t.run("list-panes", "-a", "-F", "#{pane_id} "+shows)
	return err == nil && strings.Contains("\n"+panes+"\n", "\n"+t.id+" 1\n")
}
