// Reading colours, and telling how well one shows on another.

/** @typedef {[red: number, green: number, blue: number, alpha: number]} Colour each from 0 to 1 */

/** @type {Map<string, Colour | null>} */
const known = new Map();

/**
 * Reads any colour that CSS can spell. It returns null for a paint that is none, or a gradient.
 * @param {string} spelled
 */
export function colourOf(spelled) {
  if (!known.has(spelled)) {
    const probe = document.head.appendChild(document.createElement("meta"));
    probe.style.color = `color(from ${spelled} srgb r g b / alpha)`;
    const numbers = probe.style.color && getComputedStyle(probe).color.match(/-?[\d.]+(e-?\d+)?/g);
    const [red, green, blue, alpha = 1] = numbers ? numbers.map((number) => Math.min(1, Math.max(0, Number(number)))) : [];
    known.set(spelled, numbers ? [red, green, blue, alpha] : null);
    probe.remove();
  }
  return known.get(spelled) ?? null;
}

/**
 * Spells a colour so that any program that reads SVG knows it.
 * @param {Colour} colour
 */
export function spell([red, green, blue, alpha]) {
  const channels = [red, green, blue].map((channel) => Math.round(channel * 255)).join(",");
  return alpha === 1 ? `rgb(${channels})` : `rgba(${channels},${alpha.toFixed(3)})`;
}

/**
 * Returns what is seen where one colour lies over another.
 * @param {Colour} top
 * @param {Colour} under
 * @param {number} [opacity]
 * @returns {Colour}
 */
export function over(top, under, opacity = 1) {
  const mix = (/** @type {number} */ i) => under[i] + (top[i] - under[i]) * top[3] * opacity;
  return [mix(0), mix(1), mix(2), 1];
}

/** @param {Colour} colour */
function luminance(colour) {
  const [red, green, blue] = colour.map((channel) => (channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * Returns WCAG's ratio, from 1 to 21.
 * @param {Colour} colour
 * @param {Colour} ground
 */
export function contrast(colour, ground) {
  const [a, b] = [luminance(over(colour, ground)) + 0.05, luminance(ground) + 0.05];
  return Math.max(a / b, b / a);
}
