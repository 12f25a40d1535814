package demo

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// Probe plays one round against server, a `yourcall mcp` command with an empty
// home, which it starts and ends: it posts T1, has answer reply to that with a
// text, and checks that the next result brings the text back.
func Probe(ctx context.Context, server *exec.Cmd, answer func(text string) error) error {
	d, err := dial(ctx, server, "doctor")
	if err != nil {
		return err
	}
	defer d.hangUp()
	expect := func(want, tool string, arguments args) error {
		got, err := d.call(ctx, tool, arguments)
		if err == nil && !strings.Contains(got, want) {
			err = fmt.Errorf("%s answered %q", tool, text.Clip(got))
		}
		return err
	}
	const reply = "Loud and clear."
	if err := expect("T1", "post_threads", args{"threads": []args{{"title": "Can you hear me?"}}}); err != nil {
		return err
	}
	if err := answer(reply); err != nil {
		return err
	}
	return expect("> "+reply, "wait_for_feedback", args{"timeout_seconds": 5})
}
