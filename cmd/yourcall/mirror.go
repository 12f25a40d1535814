package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/tui/host"
	"github.com/yourcall-mcp/yourcall/web"
)

// ensureMirror returns the mirror's address, and first starts one if none is running, or
// one of an older version. It is detached, since it serves every agent and must outlive this one.
func (a *app) ensureMirror() (web.Address, error) {
	if at, running := a.currentMirror(); running {
		return at, nil
	}
	unlock, err := a.store.Locks.Take("mirror-start")
	if err != nil {
		return web.Address{}, err
	}
	defer unlock()
	if at, running := a.currentMirror(); running {
		return at, nil
	}
	err = a.startMirror()
	// An older mirror that could not be replaced is better than none.
	if at, running := web.Running(a.store); running {
		return at, nil
	}
	return web.Address{}, cmp.Or(err, errNoMirror)
}

var errNoMirror = errors.New("The mirror did not start. Run `yourcall web` to see why.")

// currentMirror is [web.Running] for a mirror that is no older than this program.
func (a *app) currentMirror() (web.Address, bool) {
	if web.Outdated(a.store) {
		return web.Address{}, false
	}
	return web.Running(a.store)
}

// startMirror returns once the mirror that it starts is ready, or has failed. That is
// the program on disk, which after a downgrade may be older than this process.
func (a *app) startMirror() error {
	logPath := a.store.Paths().MirrorLog()
	exited, err := a.spawnMirror(logPath)
	if err != nil {
		return fmt.Errorf("The mirror could not be started: %w. Try `yourcall web`.", err)
	}
	for deadline := time.Now().Add(15 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		gone := len(exited) > 0
		data, _ := os.ReadFile(logPath) // Without it the general advice below will do.
		log := string(data)
		if strings.Contains(log, mirrorReady) {
			return nil
		}
		if gone {
			if i := strings.LastIndex(log, "yourcall: "); i >= 0 {
				return errors.New(strings.TrimSpace(strings.TrimPrefix(log[i:], "yourcall: ")))
			}
			break
		}
	}
	return errNoMirror
}

func (a *app) spawnMirror(logPath string) (exited chan error, err error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(self, "web", "--on-demand", "--home="+a.Home, "--host="+a.Host)
	cmd.Dir, cmd.Env = "/", append(os.Environ(), "YOURCALL_PORT="+strconv.Itoa(a.Port))
	cmd.Stdout, cmd.Stderr = log, log
	return host.StartDetached(cmd)
}

// mirrorKeeper returns what an agent's every call runs first: it brings back a
// mirror that was in use, or replaces an older one, so that open tabs and old links work.
func (a *app) mirrorKeeper() func() {
	var mu sync.Mutex
	var failed time.Time
	return func() {
		if a.Web != "auto" || !web.InUse(a.store) {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		// One that cannot start, or cannot be replaced, must not slow down every call.
		if time.Since(failed) > time.Minute {
			if _, err := a.ensureMirror(); err != nil || web.Outdated(a.store) {
				failed = time.Now()
			}
		}
	}
}

func movedPort(at web.Address) string {
	if at.Taken == 0 {
		return ""
	}
	return fmt.Sprintf("Port %d is taken by another program, so the mirror uses %d.", at.Taken, at.Port)
}
