// What the rest of the page knows of mock-ups. Their own modules load when a thread first has one.

import { find } from "./dom.js";

/** @type {typeof import("./mockups.js") | undefined} */
let loaded;

export const mockups = async () => (loaded ??= await import("./mockups.js"));

/** Reports whether a mock-up is open at full size. */
export const viewing = () => document.body.classList.contains("viewing");

export const closeViewer = () => loaded?.close();

/** Leaves the mock-ups' earlier versions for their present ones, and reports whether those were shown. */
export const leaveEarlierMockups = () => Boolean(loaded?.leaveEarlier());

/** Brings the mock-ups up to date with the thread as it has just been drawn. */
export function showMockups() {
  if (loaded) loaded.show();
  else if (find("#viewer")) void mockups().then(({ show }) => show());
}

/**
 * @param {string} act
 * @param {(key: string) => string} [value]
 */
const doing = (act, value = () => "") => (/** @type {string} */ key) => loaded?.perform(act, value(key));

/** @type {Record<string, string>} how many screens each key scrolls by */
const scrolls = { j: "0.15", ArrowDown: "0.15", k: "-0.15", ArrowUp: "-0.15", " ": "0.85", b: "-0.85" };

/** @type {Record<string, import("./keys.js").Binding[]>} Any other key does what it does in the thread. */
export const viewerGroups = {
  "A mock-up at full size": [
    { keys: ["h", "l"], shown: "← →", does: "Flip between the options; also h, l", run: doing("flip", (key) => (key === "h" ? "-1" : "1")) },
    { keys: Object.keys(scrolls), shown: "j k", does: "Scroll; also Space, b", run: doing("scroll", (key) => scrolls[key]) },
    { keys: ["W"], does: "Desktop, tablet or phone", run: doing("device") },
    { keys: ["B"], does: "Before or after the revision", run: doing("version") },
    { keys: ["c"], does: "Pin a comment on an element", run: doing("pick") },
    { keys: [".", ","], does: "Next, previous pin", run: doing("next-pin", (key) => (key === "." ? "1" : "-1")) },
    { keys: ["a", "A", "X"], does: "Accept a pin, send it again, remove it", run: doing("deal", (key) => key) },
    { keys: ["Escape", "v"], shown: "Esc", does: "Close the pin, and then the mock-up", run: doing("back") },
  ],
};
