package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/yourcall-mcp/yourcall/web"
)

// ensureMirror returns the mirror's address, and first starts one if none is
// running. It is detached, since it serves every agent and must outlive this one.
func (a *app) ensureMirror() (web.Address, error) {
	if at, running := web.Running(a.store); running {
		return at, nil
	}
	unlock, err := a.store.Lock("mirror-start")
	if err != nil {
		return web.Address{}, err
	}
	defer unlock()
	if at, running := web.Running(a.store); running {
		return at, nil
	}
	logPath := a.store.Paths().MirrorLog()
	exited, err := a.spawnMirror(logPath)
	if err != nil {
		return web.Address{}, fmt.Errorf("The mirror could not be started: %w. Try `yourcall web`.", err)
	}
	for deadline := time.Now().Add(15 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		gone := len(exited) > 0
		if at, running := web.Running(a.store); running {
			return at, nil
		}
		if gone {
			log, _ := os.ReadFile(logPath) // Without it the general advice below will do.
			if i := strings.LastIndex(string(log), "yourcall: "); i >= 0 {
				return web.Address{}, errors.New(strings.TrimSpace(strings.TrimPrefix(string(log[i:]), "yourcall: ")))
			}
			break
		}
	}
	return web.Address{}, errors.New("The mirror did not start. Run `yourcall web` to see why.")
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
	return startDetached(cmd)
}

// startDetached starts cmd in a session of its own, where no signal for this
// process's terminal reaches it. The channel receives when it exits.
func startDetached(cmd *exec.Cmd) (exited chan error, err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited = make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	return exited, nil
}

// mirrorKeeper returns what an agent's every call runs first: it brings back a
// mirror that was in use, so that open tabs and old links work again.
func (a *app) mirrorKeeper() func() {
	var mu sync.Mutex
	var failed time.Time
	return func() {
		if a.Web != "auto" || !web.InUse(a.store) {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		// One that cannot start must not slow down every call.
		if time.Since(failed) > time.Minute {
			if _, err := a.ensureMirror(); err != nil {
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
