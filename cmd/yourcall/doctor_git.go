package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// checkGit wants 2.24, which brought the --end-of-options that keeps an agent's words from being options.
func checkGit(ctx context.Context, c *checkup) {
	const topic, lost, fix = "git", "so no diff or commit can be shown.", "install git 2.24 or later."
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", "version")
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	var major, minor int
	if err == nil {
		_, err = fmt.Sscanf(string(out), "git version %d.%d", &major, &minor)
	}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		c.fault(topic, "It is not installed, "+lost, fix)
	case err != nil:
		c.fault(topic, fmt.Sprintf("`git version` gives no version (%v), %s", err, lost), fix)
	case slices.Compare([]int{major, minor}, []int{2, 24}) < 0:
		c.fault(topic, fmt.Sprintf("Version %d.%d is too old, %s", major, minor, lost), fix)
	default:
		c.fine(topic, "version %d.%d", major, minor)
	}
}
