// Two short chimes, made on the spot. They are off until turned on for a session.

import { inbox, session } from "../mirror/live.js";
import { byId, recall, remember } from "../page/dom.js";

const key = `sound:${inbox ? "inbox" : session}:`;
const notes = { sent: [587, 880], turn: [784, 659, 988] };

/** @type {AudioContext | undefined} */
let audio;

/** @param {keyof typeof notes} name */
export function chime(name) {
  if (byId("sound").ariaPressed !== "true") return;
  const context = (audio ??= new AudioContext());
  void context.resume();
  notes[name].forEach((frequency, i) => {
    const start = context.currentTime + i * 0.1;
    const tone = new OscillatorNode(context, { frequency });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.12, start + 0.01).exponentialRampToValueAtTime(0.0001, start + 0.4);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  });
}

export function startSound() {
  const button = byId("sound");
  button.ariaPressed = String(recall(key).length > 0);
  button.addEventListener("click", () => {
    const on = button.ariaPressed !== "true";
    button.ariaPressed = String(on);
    remember(key, on ? "on" : null);
    chime("turn");
  });
}
