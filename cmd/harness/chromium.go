package harness

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// OrdinaryChromium gives each window a whole Chromium of its own, which spares no work. The benchmark and the pictures
// set it, to have what a person has: the shared one's windows are private, and keep their caches in memory.
var OrdinaryChromium bool

// shared is the one Chromium of a package's tests, since a start costs more than most tests do. Main stops it.
var shared struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

// windows bounds how many tests draw at once, so that a page still keeps up with its keys.
var windows = make(chan struct{}, 3)

// chromium returns the path of Chromium or, failing that, Chrome. On a Mac neither is on the PATH.
// The headless shell comes first: it is the same engine, and builds no tabs and toolbars for each window.
func chromium(t *testing.T) string {
	t.Helper()
	programs := []string{
		"chromium", "google-chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	}
	if !OrdinaryChromium {
		programs = slices.Insert(programs, 0, "chromium-headless-shell")
	}
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	return Need(t, "chromium")
}

// thrifty spares work that no test looks at.
var thrifty = []chromedp.ExecAllocatorOption{
	// Every frame and every file would otherwise pass through one more process.
	chromedp.Flag("in-process-gpu", true), chromedp.Flag("enable-features", "NetworkServiceInProcess2"),
	// With no GPU, each frame of a transition is painted by the processor.
	chromedp.Flag("force-prefers-reduced-motion", true),
	// A page lives for seconds, so optimising its script costs more than it saves, and so does collecting its garbage early.
	chromedp.Flag("js-flags", "--max-opt=1 --min-semi-space-size=32"),
}

func startChromium(program string) (ctx context.Context, stop func(), err error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WindowSize(1400, 900), chromedp.WSURLReadTimeout(3*Patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		// Chromium draws its address bar's pop-ups as pages of their own, even headless, and that is half of its start.
		// A spare renderer would be started for each window, and never used.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if !OrdinaryChromium {
		options = append(options, thrifty...)
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	return ctx, func() { cancel(); stopAllocator() }, chromedp.Do(ctx)
}

func stopSharedChromium() {
	if shared.stop != nil {
		shared.stop()
	}
}
