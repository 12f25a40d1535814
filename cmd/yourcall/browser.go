package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

var errNoDesktop = errors.New("There is no desktop here to open a browser on.")

// lookup returns a variable's value in env.
func lookup(env []string, name string) (value string, set bool) {
	for _, entry := range slices.Backward(env) {
		if value, set = strings.CutPrefix(entry, name+"="); set {
			return value, true
		}
	}
	return "", false
}

func hasAny(env []string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { value, _ := lookup(env, name); return value != "" })
}

func overSSH(env []string) bool { return hasAny(env, "SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY") }

// browserCommands returns the ways to open a link on the person's desktop, best first.
func browserCommands(env []string) [][]string {
	// BROWSER counts over SSH too: remote editors set it to reach the person's own machine.
	if list, _ := lookup(env, "BROWSER"); strings.TrimSpace(list) != "" {
		var commands [][]string
		for command := range strings.SplitSeq(list, ":") {
			if _, err := exec.LookPath(command); err == nil {
				commands = append(commands, []string{command}) // A path, perhaps with spaces.
			} else if words := strings.Fields(command); len(words) > 0 {
				commands = append(commands, words)
			}
		}
		return commands
	}
	switch {
	case overSSH(env):
	case runtime.GOOS == "darwin":
		return [][]string{{"open"}}
	case hasAny(env, "WSL_DISTRO_NAME"):
		return [][]string{{"wslview"}, {"rundll32.exe", "url.dll,FileProtocolHandler"}, {"xdg-open"}}
	case hasAny(env, "DISPLAY", "WAYLAND_DISPLAY"):
		return [][]string{{"xdg-open"}, {"x-www-browser"}}
	}
	return nil
}

// launchBrowser opens a link, which no shell sees.
func launchBrowser(link string, env []string) error {
	err := errNoDesktop
	for _, words := range browserCommands(env) {
		args := slices.Clone(words[1:])
		if i := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, "%s") }); i >= 0 {
			args[i] = strings.Replace(args[i], "%s", link, 1)
		} else {
			args = append(args, link)
		}
		cmd := exec.Command(words[0], args...)
		cmd.Env = env
		var exited chan error
		if exited, err = startDetached(cmd); err == nil {
			select {
			case err = <-exited:
			case <-time.After(time.Second): // Still running, so it is the browser itself.
			}
		}
		if err == nil {
			return nil
		}
		err = fmt.Errorf("The browser could not be started (%s: %w).", words[0], err)
	}
	return err
}

// desktopEnv is the environment with what the agent's client may have stripped
// from it, taken from that client's own. Only Linux shows it, and only Linux needs it.
func desktopEnv() []string {
	env := os.Environ()
	if _, set := lookup(env, "DISPLAY"); set {
		return env
	}
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(os.Getppid()) + "/environ")
	client := strings.Split(string(data), "\x00")
	for _, name := range []string{
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "DBUS_SESSION_BUS_ADDRESS",
		"WSL_DISTRO_NAME", "WSL_INTEROP", "SSH_CONNECTION",
	} {
		if value, set := lookup(client, name); set && !hasAny(env, name) {
			env = append(env, name+"="+value)
		}
	}
	return env
}
