// What the rest of the page knows of mock-ups. Their own modules load when a thread first has one.

import { find } from "../page/dom.js";

/** @type {typeof import("./mockups.js") | undefined} */
let loaded;

export const mockups = async () => (loaded ??= await import("./mockups.js"));

export const closeViewer = () => loaded?.close();

/** Leaves the mock-ups' earlier versions for their present ones, and reports whether those were shown. */
export const leaveEarlierMockups = () => Boolean(loaded?.leaveEarlier());

/**
 * Brings the mock-ups up to date with the thread as it has just been drawn.
 * @param {import("./mockups.js").OnPin} onPin
 */
export function showMockups(onPin) {
  if (loaded) loaded.show(onPin);
  else if (find("#viewer")) void mockups().then(({ show }) => show(onPin));
}
