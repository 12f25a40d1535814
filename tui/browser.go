package tui

func (m *model) openBrowser() {
	if m.OpenBrowser == nil {
		m.say("There is no browser view here.")
		return
	}
	open, ref, id := m.OpenBrowser, m.snap.Ref, m.threads.cursor
	m.say("Opening the browser…")
	m.report(func() (string, error) { return open(ref, id) })
}
