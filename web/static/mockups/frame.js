// Runs inside a mock-up's sandboxed frame. The page cannot look in, so this tells it
// what styles the mock-up needs, how large it is, where its elements are and which was clicked.
(() => {
  addEventListener("click", (event) => event.target instanceof Element && event.target.closest("a, area") && event.preventDefault());
  if (parent === window) return;

  /** @param {import("./screen.js").Report} report */
  const tell = (report) => parent.postMessage(report, "*");
  const root = document.documentElement;
  /** @param {string} selector */
  const all = (selector) => [...Document.prototype.querySelectorAll.call(document, selector)];
  /** @param {Element} element */
  const numberOf = (element) => Number(element.getAttribute("data-yourcall"));
  /** @param {number} number */
  const numbered = (number) => all(`[data-yourcall="${number}"]`).at(0);
  /** @param {Element} element */
  const shows = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

  const [tailwind, defaults] = [document.createElement("style"), document.createElement("style")];
  defaults.textContent = `
    @layer defaults { html { color: #1c1b19; print-color-adjust: exact; scrollbar-width: none; } }
    @layer components {
      :where(body:not(:has(> :is(.min-h-screen, .h-screen, .min-h-dvh, .h-dvh, .drawer, .hero), > .navbar, > * > .navbar))) { padding: 16px; }
    }
    [data-yourcall-live] { scrollbar-width: thin; }
    [data-yourcall-live] :disabled { pointer-events: none; }
    [data-yourcall-live] * { cursor: crosshair !important; }
    [data-yourcall-pointed] { outline: 2px solid #3f5bd9 !important; outline-offset: -1px !important; }`;
  document.head.append(tailwind, defaults);

  /** A length that is a share of the screen's height, in a declaration and not in the name of a class. */
  const shareOfScreen = /(?<=(?<!\\)[\s:(,*/+])(-?\d*\.?\d+)[dsl]?vh\b/g;
  /**
   * A small picture shows a long page in a frame that is as long. What is one screen high must not grow with that.
   * @param {string} css
   */
  const fixHeights = (css) => css.replace(shareOfScreen, "calc($1 * var(--yourcall-vh, 1vh))");

  const transparent = "rgba(0, 0, 0, 0)";

  let loaded = false;
  let lacksSheet = false;
  /** How far down the page last put it, which is not the person's scrolling. */
  let placedAt = 0;
  /** @type {number[]} */
  let watched = [];

  function tellNeeds() {
    const classes = new Set(all("[class]").flatMap((element) => [...element.classList]));
    const styles = all('style[type="text/tailwindcss"]').map((style) => style.textContent).join("\n");
    tell({ needs: { classes: [...classes].join(" "), styles }, lacksSheet });
  }

  /** @param {string} css */
  function style(css) {
    tailwind.textContent = fixHeights(css);
    for (const own of all("style[data-yourcall]:not([type='text/tailwindcss'])")) own.textContent = fixHeights(own.textContent);
    for (const element of all("[style*=vh][data-yourcall]")) element.setAttribute("style", fixHeights(element.getAttribute("style") ?? ""));
  }

  /** Getting its styles, or another width, is no change that a mock-up should be seen to make. */
  function settle() {
    for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  }

  /** @param {CSSStyleDeclaration} look */
  const isFilled = (look) => look.backgroundColor !== transparent || look.backgroundImage !== "none" || look.boxShadow !== "none" || look.borderWidth !== "0px";

  /**
   * Returns the boxes in which an element itself draws anything.
   * @param {Element} element
   * @param {CSSStyleDeclaration} look
   */
  function inkOf(element, look) {
    if (isFilled(look) || element.matches("img, svg, input, select, textarea, progress")) return [element.getBoundingClientRect()];
    return [...element.childNodes].filter((node) => node instanceof Text && node.data.trim()).map((text) => {
      const range = new Range();
      range.selectNode(text);
      return range.getBoundingClientRect();
    });
  }

  /** @param {import("./screen.js").Size} screen */
  async function measure(screen) {
    // A frame that is out of view hears of no change to its size.
    const resized = () => Math.abs(innerWidth - screen.width) < 3 && Math.abs(innerHeight - screen.height) < 3;
    for (let tries = 0; !resized() && tries < 200; tries++) await new Promise((resolve) => setTimeout(resolve, 10));
    root.style.setProperty("--yourcall-vh", `${screen.height / 100}px`);
    settle();
    const ink = { left: Infinity, right: 0, top: Infinity, bottom: 0 };
    let fixedTo = 0;
    for (const element of all("body *").filter(shows)) {
      const look = getComputedStyle(element);
      if (look.position === "fixed") fixedTo = Math.max(fixedTo, element.getBoundingClientRect().bottom);
      for (const box of inkOf(element, look).filter(({ width }) => width > 1)) {
        [ink.left, ink.right] = [Math.min(ink.left, box.left), Math.max(ink.right, box.right)];
        [ink.top, ink.bottom] = [Math.min(ink.top, box.top), Math.max(ink.bottom, box.bottom)];
      }
    }
    const grounds = [root, document.body].map((each) => getComputedStyle(each));
    const colour = grounds.map(({ backgroundColor }) => backgroundColor).find((each) => each !== transparent) ?? "#fff";
    const ground = grounds.every(({ backgroundImage }) => backgroundImage === "none") ? colour : "";
    tell({ measured: { screen, width: root.scrollWidth, height: root.scrollHeight, fixedTo, ink, ground } });
  }

  /**
   * Returns the box that the eye takes for an element. A heading's own is as wide as the page, wherever its words are.
   * @param {Element} element
   */
  function seenBox(element) {
    const box = element.getBoundingClientRect();
    const isText = element.matches("h1, h2, h3, h4, h5, h6, p") || !isFilled(getComputedStyle(element));
    if (!isText || !element.textContent.trim() || element.matches("html, body, button, select, textarea, svg, svg *")) return box;
    const range = new Range();
    range.selectNodeContents(element);
    const words = range.getBoundingClientRect();
    // Words that overflow may be cut off or scrolled away.
    const [left, top] = [Math.max(box.left, words.left), Math.max(box.top, words.top)];
    const [right, bottom] = [Math.min(box.right, words.right), Math.min(box.bottom, words.bottom)];
    return left < right && top < bottom ? new DOMRect(left, top, right - left, bottom - top) : box;
  }

  /**
   * Returns where all of an image's picture lies. With object-fit, that is not the element's own box.
   * @param {Element} element
   */
  function pictureIn(element) {
    if (!(element instanceof HTMLImageElement) || !element.naturalWidth) return undefined;
    const [box, look] = [element.getBoundingClientRect(), getComputedStyle(element)];
    const edge = (/** @type {string} */ side) => parseFloat(look.getPropertyValue(`border-${side}-width`)) + parseFloat(look.getPropertyValue(`padding-${side}`));
    const room = [box.width - edge("left") - edge("right"), box.height - edge("top") - edge("bottom")];
    const natural = [element.naturalWidth, element.naturalHeight];
    const fits = natural.map((length, axis) => room[axis] / length);
    const scale = { contain: Math.min(...fits), cover: Math.max(...fits), none: 1, "scale-down": Math.min(1, ...fits) }[look.objectFit];
    const [width, height] = scale ? natural.map((length) => length * scale) : room;
    const [x, y] = [room[0] - width, room[1] - height].map((spare, axis) => {
      const offset = look.objectPosition.split(" ")[axis];
      return (offset.endsWith("%") ? (spare * parseFloat(offset)) / 100 : parseFloat(offset)) || 0;
    });
    return { x: box.x + edge("left") + x, y: box.y + edge("top") + y, width, height };
  }

  /**
   * @param {Element} element
   * @param {MouseEvent} event
   */
  function positionIn(element, { clientX, clientY }) {
    const picture = pictureIn(element);
    const position = picture && { across: (clientX - picture.x) / picture.width, down: (clientY - picture.y) / picture.height };
    return position && Object.values(position).every((share) => share >= 0 && share <= 1) ? position : undefined;
  }

  function tellBoxes() {
    const boxes = watched.flatMap((number) => {
      const element = numbered(number);
      if (!element || !shows(element)) return [];
      const { x, y, width, height } = seenBox(element);
      return [{ number, x, y, width, height, picture: pictureIn(element) }];
    });
    tell({ boxes });
  }

  /** Lists what a keyboard can put a pin on: the controls, the pictures and whatever has words of its own. */
  function tellTargets() {
    const hasWords = (/** @type {Element} */ element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const found = all("body [data-yourcall]").filter((each) => shows(each) && (each.matches("button, a, input, select, textarea, img") || hasWords(each)));
    const targets = [...new Set(found.map(whole))].map((element) => {
      const said = ["aria-label", "placeholder", "alt", "value"].map((name) => element.getAttribute(name)).find(Boolean);
      return { number: numberOf(element), tag: element.localName, words: (element.textContent.trim() || (said ?? "")).slice(0, 80) };
    });
    tell({ targets });
  }

  /**
   * Returns the control or the icon that an element is a part of, or else the element.
   * @param {Element} element
   */
  function whole(element) {
    const icon = element.closest("svg");
    return element.closest("button, a:not(:has(div, p, img)), select") ?? (icon && icon.clientWidth < 64 ? icon : element);
  }

  /** @param {MouseEvent} event */
  function pointedAt({ target, clientX, clientY }) {
    if (!(target instanceof Element)) return null;
    const under = (/** @type {DOMRect} */ box) => box.left <= clientX && clientX <= box.right && box.top <= clientY && clientY <= box.bottom;
    // What is disabled takes no pointer, and may still be what the comment is about.
    const disabled = [...target.querySelectorAll(":disabled, .btn-disabled")].findLast((each) => shows(each) && under(each.getBoundingClientRect()));
    return whole(disabled ?? target).closest("[data-yourcall]");
  }

  /** @param {Element | null} element */
  function outline(element) {
    for (const old of all("[data-yourcall-pointed]")) if (old !== element) old.removeAttribute("data-yourcall-pointed");
    if (!element?.matches("html, body")) element?.setAttribute("data-yourcall-pointed", "");
  }

  /** What can open a tab, a fold, a menu or a drawer without a script. */
  const switches = "label, input, summary, [popovertarget], [commandfor]";

  /** Names the elements that show, once they have stopped coming and going. */
  function shownNow() {
    settle();
    return all("[data-yourcall]").filter(shows).map(numberOf).join();
  }

  function takePointer() {
    root.setAttribute("data-yourcall-live", "");
    settle();
    /** @type {Element | null} */
    let pressed = null;
    /** What showed when a switch was pressed. */
    let before = "";
    onmousemove = (event) => outline(pointedAt(event));
    root.addEventListener("mouseleave", () => outline(null));
    onmousedown = (event) => {
      event.preventDefault(); // The focus stays in the page, where the keys are heard.
      pressed = event.button === 0 && event.detail < 2 ? pointedAt(event) : null;
      before = event.target instanceof Element && event.target.closest(switches) ? shownNow() : "";
    };
    // The click goes on, so that the mock-up's own tabs and folds work. A label passes it to its field, which is no second pin.
    onclick = (event) => {
      const pin = pressed && { pin: numberOf(pressed), position: positionIn(pressed, event) };
      // A click that shows or hides something was meant to, and a pin's box would cover what it opened.
      if (pin && before) setTimeout(() => tell(shownNow() === before ? pin : { worked: true }));
      else if (pin) tell(pin);
      if (event.detail > 1) event.preventDefault();
      pressed = null;
    };
  }

  addEventListener("message", (/** @type {MessageEvent<import("./screen.js").Request>} */ { source, data }) => {
    if (source !== parent || !loaded) return;
    if (data.hello) tellNeeds();
    if (data.css !== undefined) style(data.css);
    if (data.live) takePointer();
    if (data.measure) void measure(data.measure);
    if (data.list) tellTargets();
    if (data.top !== undefined) {
      scrollTo({ top: data.top, behavior: "instant" });
      placedAt = scrollY;
    }
    if (data.reveal) reveal(numbered(data.reveal));
    if (data.scroll) scroller().scrollBy({ top: data.scroll * innerHeight });
    watched = data.watch ?? watched;
    if (data.watch || data.reveal || data.top !== undefined) tellBoxes();
  });

  /** @param {Element | undefined} element */
  function reveal(element) {
    const { top = 0, bottom = 0 } = element?.getBoundingClientRect() ?? {};
    const tall = bottom - top > innerHeight;
    element?.scrollIntoView({ block: top >= 0 && bottom <= innerHeight ? "nearest" : tall ? "start" : "center", inline: "nearest", behavior: "instant" });
  }

  /** Returns the page or, in an application that fills the screen, the widest part that scrolls. */
  function scroller() {
    const scrolls = (/** @type {Element} */ each) => each.scrollHeight > each.clientHeight && (each === root || /auto|scroll/.test(getComputedStyle(each).overflowY));
    return all("*").filter(scrolls).sort((a, b) => b.clientWidth - a.clientWidth).at(0) ?? root;
  }

  for (const type of ["scroll", "resize", "change", "toggle", "transitionend"]) addEventListener(type, () => watched.length > 0 && tellBoxes(), true);
  addEventListener("scroll", () => {
    if (scrollY === placedAt) return;
    placedAt = NaN;
    tell({ top: scrollY });
  });
  addEventListener("error", ({ target }) => (lacksSheet ||= target instanceof HTMLLinkElement), true);
  addEventListener("load", () => {
    loaded = true;
    tellNeeds();
  });
})();
