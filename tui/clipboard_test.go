package tui

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// withPrograms leaves only stand-ins on the PATH. Each runs its script, and then
// keeps its input in a file, whose content the function returns.
func withPrograms(t *testing.T, scripts map[string]string, variables ...string) (input func(program string) string) {
	dir := t.TempDir()
	for name, script := range scripts {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n/bin/cat >\"$0.in\""), 0o700))
	}
	t.Setenv("PATH", dir)
	for _, name := range []string{"SSH_TTY", "SSH_CONNECTION", "DISPLAY", "WAYLAND_DISPLAY", "TMUX"} {
		t.Setenv(name, "")
	}
	for _, name := range variables {
		t.Setenv(name, "stand-in")
	}
	return func(program string) string {
		data, _ := os.ReadFile(filepath.Join(dir, program+".in"))
		return string(data)
	}
}

func TestACopyIsCalledDoneOnlyIfAProgramTookIt(t *testing.T) {
	const (
		copied, asked = "Copied T1.", "Asked the terminal to copy T1."
		works, fails  = "", "exit 1"
	)
	type programs = map[string]string
	for name, c := range map[string]struct {
		programs           programs
		variables          string
		says, took, onlyOn string
	}{
		"a Mac":                {programs{"pbcopy": works}, "", copied, "pbcopy", "darwin"},
		"Wayland":              {programs{"wl-copy": works, "xclip": works}, "WAYLAND_DISPLAY DISPLAY", copied, "wl-copy", "linux"},
		"Wayland, with xclip":  {programs{"xclip": works}, "WAYLAND_DISPLAY DISPLAY", copied, "xclip", "linux"},
		"no desktop":           {programs{"wl-copy": works, "xclip": works}, "", asked, "", ""},
		"a program that fails": {programs{"pbcopy": fails, "xclip": fails}, "DISPLAY", asked, "", ""},
		"SSH":                  {programs{"pbcopy": works, "xclip": works}, "DISPLAY SSH_CONNECTION", asked, "", ""},
		"tmux before 3.2":      {programs{"tmux": `[ "$2" != -w ] || exit 1`}, "TMUX", "Copied T1 to tmux's buffer.", "tmux", ""},
	} {
		if c.onlyOn != "" && c.onlyOn != runtime.GOOS {
			continue
		}
		t.Run(name, func(t *testing.T) {
			d := newFixture(t, finding("Café"))
			input := withPrograms(t, c.programs, strings.Fields(c.variables)...)
			d.keys("y").sees(c.says)
			equal(t, len(d.out), 1) // The terminal is always asked too.
			for program := range c.programs {
				want := ""
				if program == c.took {
					want = "T1 Café\n\nAbout Café."
				}
				equal(t, input(program), want)
			}
		})
	}
}
