package harness

import (
	"runtime"
)

func Finding(title string, tags ...string) Object {
	return Object{"title": title, "body": "First.\n\nSecond.", "tags": append([]string{}, tags...), "quick_replies": []string{"Fix", "Later", "Skip"}}
}

const (
	OneFinding = `{"threads":[{"title":"Missing index","quick_replies":["Fix","Skip"]}]}`
	RepliedFix = "[User replied 'Fix' via cli] #1 T1 Missing index"
)

// Dot is a picture of one pixel.
const Dot = "GIF89a\x01\x00\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

const TwoSecrets = `{"threads":[{"title":"Secret title","options":["Secret one","Secret two","Secret three"]},{"title":"Other"}]}`

// Capped is the world with at most 640 MiB of data for each process.
func (w *World) Capped() *World {
	c := *w
	if runtime.GOOS == "linux" { // macOS does not count mapped memory as data, and may refuse the limit.
		c.Ulimit = "-d 655360" // A session at its limit maps about 400 MB.
	}
	return &c
}

const TwoFindings = `{"quick_replies":["Fix","Skip"],"threads":[{"title":"First finding","body":"One."},{"title":"Second finding","body":"Two."}]}`
