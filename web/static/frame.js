// Runs inside a mock-up's sandboxed frame, where only this and Tailwind do. It
// tells the page how tall the mock-up is, and offers its headings for comments.
(() => {
  /** @param {object} message */
  const tell = (message) => parent.postMessage(message, "*");
  const headings = () => [...document.querySelectorAll("[data-yourcall-id]")];
  /** @param {Element} heading */
  const anchorOf = (heading) => heading.getAttribute("data-yourcall-id")?.split("#")[1];

  const narrowest = 320;
  let unstyled = false;
  let measured = { width: 0, height: 0 };

  function measure() {
    // A mock-up that fills the viewport grows with its frame, and the two would chase each other.
    const onlyFrameGrew = innerWidth === measured.width && innerHeight !== measured.height;
    const root = document.documentElement;
    if (innerWidth !== measured.width && parent !== window) {
      // Beside other options there is less room than on any phone, so it is drawn smaller and not squeezed.
      document.body.style.zoom = "1";
      const needed = Math.max(narrowest, root.scrollWidth);
      document.body.style.zoom = String(Math.min(1, Math.max(0.3, innerWidth / needed)));
    }
    measured = { width: innerWidth, height: innerHeight };
    const content = Math.max(root.offsetHeight, root.scrollHeight > root.clientHeight ? root.scrollHeight : 0);
    if (!onlyFrameGrew) tell({ height: content + innerHeight - root.clientHeight });
  }

  function report() {
    tell({ anchors: headings().map(anchorOf), unstyled });
    measured = { width: 0, height: 0 };
    measure();
  }

  const style = document.createElement("style");
  style.textContent = `
    :where(html) { background: #fff; color: #1c1b19; }
    :where(body:not(:has(> .min-h-screen, > .h-screen))) { padding: 16px; }
    .min-h-screen { min-height: 0; }
    .h-screen { height: 600px; }
    [data-yourcall-id] { cursor: pointer; }
    [data-yourcall-id]::after {
      content: attr(data-yourcall-id); position: absolute; margin: -8px 0 0 6px; padding: 1px 5px; border-radius: 4px;
      font: 10px/1.4 ui-monospace, monospace; letter-spacing: 0; text-transform: none; white-space: nowrap;
      color: #fff; background: #3f5bd9; opacity: 0; transition: opacity .12s;
    }
    html:hover [data-yourcall-id]::after { opacity: .75; }
    html [data-yourcall-id]:hover::after { opacity: 1; }`;
  if (parent !== window) document.head.append(style);

  addEventListener("error", ({ target }) => (unstyled ||= target instanceof HTMLScriptElement), true);
  addEventListener("message", ({ source }) => source === parent && parent !== window && document.body && report());
  addEventListener("load", () => {
    report();
    new ResizeObserver(measure).observe(document.documentElement);
    // Tailwind writes its styles when it is ready, which may be later.
    new MutationObserver(report).observe(document.head, { childList: true, subtree: true });
  });
  addEventListener("click", (event) => {
    if (!(event.target instanceof Element)) return;
    if (event.target.closest("a, area")) event.preventDefault();
    const heading = event.target.closest("[data-yourcall-id]");
    if (heading) tell({ comment: anchorOf(heading) });
  });
})();
