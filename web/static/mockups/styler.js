// Runs in a hidden, sandboxed frame, before Tailwind. Tailwind styles only the document that it is in, and is slow to
// start. So a page runs it here once: this takes on each mock-up's classes, and answers with the CSS that Tailwind writes.
(() => {
  let failure = "";
  addEventListener("error", ({ target }) => {
    if (target instanceof HTMLScriptElement) failure = "Tailwind is not in this build of yourcall, and could not be fetched.";
  }, true);

  // Tailwind is there already, and loads nothing else: it would give up on any of these.
  const loads = /@(?:import|plugin|config)\s+(?:url\([^)]*\)|"[^"]*"|'[^']*')\s*(?:\{[^}]*\}|[^;\n]*;)?|@tailwind [^;]*;/g;

  const own = document.createElement("style");
  own.setAttribute("type", "text/tailwindcss");
  document.head.append(own);

  /** Tailwind works in promises alone, so it is done by the next task. */
  const nextTask = () => new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage("");
  });

  addEventListener("message", async (/** @type {MessageEvent<import("./styles.js").Needs>} */ { source, data, ports }) => {
    if (source !== parent) return;
    const styles = data.styles.replace(loads, "");
    document.body.replaceChildren(Object.assign(document.createElement("div"), { className: data.classes, hidden: true }));
    if (own.textContent !== styles) own.textContent = styles;
    await nextTask();
    const [error] = /** @type {PerformanceMark[]} */ (performance.getEntriesByName("(error)"));
    ports[0].postMessage({ css: document.head.querySelector("style:not([type])")?.textContent ?? "", failure: failure || (error?.detail.error ?? "") });
  });
})();
