// Swap styles for htmx that put fresh markup on a page without disturbing whoever is using it.

import { all, currentValue, isChanged, one, serverValue } from "./dom.js";
import { hold } from "./taps.js";

const REACTION_MS = 700;
// What a finger may be on its way to, leaving out what a closed fold hides.
const CONTROLS =
  "main :is(button, .button, .check, .chip, .chips label, a.title):not(details:not([open]) > :not(summary) *, details:not([open]) > button)";
const MAKES_REQUESTS = "[hx-get], [hx-post]";
// The attributes that the user and the scripts set. An update leaves them as they are.
const OURS = ["open", "aria-disabled", "aria-invalid", "data-stale", "data-waiting"];

// An element that is still there stays the same element, so it keeps its focus, its open menu and
// the tap that is half made. Elements are matched by id, or else by kind and order.
function kindOf(node) {
  if (!node.tagName) return node.nodeName;
  const ownClass = [...node.classList].find((name) => !name.startsWith("htmx-"));
  return `${node.nodeName} ${node.id || ownClass || node.name || ""}`;
}

// What a script has put into a region is marked, and stays there.
const isAdded = (node) => node.dataset?.added !== undefined;

const swapStyles = {
  // A region of a live page, which has changed only if its digest has.
  patch(region, fragment) {
    const fresh = fragment.firstElementChild;
    if (region.dataset.digest === fresh.dataset.digest) return;
    region.dataset.digest = fresh.dataset.digest;
    swapStyles.patchInside(region, fresh);
  },
  // Like innerHTML.
  patchInside(parent, fresh) {
    patchChildren(parent, fresh);
    htmx.process(parent);
  },
  // The live log, whose cards go in by position. An update holds only those that have changed, unless
  // it is whole.
  merge(log, { firstElementChild: fresh }) {
    const positions = new Map([...fresh.children].map((card) => [card.id, card.dataset.position]));
    const isWhole = fresh.matches("[data-whole]");
    for (const card of [...log.children]) {
      const position = positions.get(card.id);
      // An entry that is shown to more people lands anew.
      if (position ? position !== card.dataset.position : isWhole) card.remove();
    }
    for (const card of [...fresh.children]) {
      const old = document.getElementById(card.id);
      const isOlder = (other) => Number(other.dataset.position) < Number(card.dataset.position);
      if (old) patch(old, card);
      else log.insertBefore(card, [...log.children].find(isOlder) ?? null);
      htmx.process(old ?? card);
    }
    const tooOld = `article:nth-of-type(${Number(one("#feed").dataset.cards) + 1})`;
    for (const part of all(`${tooOld}, ${tooOld} ~ *`, log)) {
      if (!part.contains(document.activeElement)) part.remove();
    }
  },
};

htmx.defineExtension("patch", {
  // These styles get a swapped element itself, and not only what is in it.
  isInlineSwap: (style) => style in swapStyles,
  handleSwap(style, target, fragment) {
    swapStyles[style]?.(target, fragment);
    return style in swapStyles;
  },
});

function patchChildren(parent, fresh) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    if (isAdded(node)) continue;
    const kind = kindOf(node);
    if (!spare.has(kind)) spare.set(kind, []);
    spare.get(kind).push(node);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const old = spare.get(kindOf(node))?.shift();
    if (old) patch(old, node);
    return old ?? node;
  });
  for (const unwanted of [...spare.values()].flat()) parent.removeChild(unwanted);
  // Moving an element takes the focus from it, so only what is out of order is moved.
  let next = parent.firstChild;
  for (const node of wanted) {
    while (next && next !== node && (isAdded(next) || (node.tagName && !next.tagName)))
      next = next.nextSibling;
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!old.tagName) return old.replaceData(0, old.length, fresh.data);
  // A field that the user has changed keeps their value, and any other follows the server.
  const isField = old.matches("select, textarea, input:not([type=radio], [type=hidden])");
  const typed = isField && isChanged(old) ? currentValue(old) : undefined;
  const madeRequests = old.matches(MAKES_REQUESTS);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (OURS.includes(name) || value === old.getAttribute(name)) continue;
    // A tap that is on its way was meant for the button's last move, such as the round before.
    if (name === "value" && old.matches("button[hx-post]")) hold(old, REACTION_MS);
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  // htmx finds an element by these attributes, so it must be told of one that has lost them.
  if (madeRequests && !old.matches(MAKES_REQUESTS)) htmx.process(old);
  // A fold that was opened meanwhile keeps what it had. A closed one is emptied, or its old fields would be sent.
  if (old.matches("[data-lazy][open]") && fresh.children.length === 1)
    patch(old.children[0], fresh.children[0]);
  else patchChildren(old, fresh);
  if (!isField || currentValue(old) === (typed ?? serverValue(old))) return;
  old[old.type === "checkbox" ? "checked" : "value"] = typed ?? serverValue(old);
  if (old.selectedIndex === -1) old.value = serverValue(old);
}

const topOf = (element) => element.getBoundingClientRect().top;

// Notes what is under a reader's eye and a player's finger. What it gives puts that right after a swap.
export function holdStill() {
  const focused = document.activeElement;
  const home = focused.parentElement?.closest('[tabindex="-1"]');
  const log = one("[role=log]");
  const card = log && cardBeingRead(log);
  const top = card && topOf(card);
  const controls = controlsInView();
  return (hasScrolled) => {
    // If the focused control is gone, the focus stays close by.
    if (document.activeElement === document.body && focused !== document.body) {
      (focused.isConnected ? focused : home)?.focus({ preventScroll: true });
    }
    // Whoever has scrolled since the swap has moved things themselves.
    if (hasScrolled) return;
    if (card?.isConnected)
      (log.parentElement.scrollTop ? log.parentElement : window).scrollBy(0, topOf(card) - top);
    holdIntruders(controls);
  };
}

// Someone who has scrolled into the log is reading it. Not every browser anchors by itself.
function cardBeingRead(log) {
  const edge = Math.max(0, topOf(log.parentElement));
  return topOf(log) < edge
    ? all("article", log).find((card) => card.getBoundingClientRect().bottom > edge)
    : null;
}

function controlsInView() {
  const boxes = all(CONTROLS).map((control) => [control, control.getBoundingClientRect()]);
  return new Map(boxes.filter(([, box]) => box.width && box.bottom > 0 && box.top < innerHeight));
}

const covers = (box, { x, y, width, height }) =>
  box.left < x + width - 4 && x + 4 < box.right && box.top < y + height - 4 && y + 4 < box.bottom;

// A control that has come to lie where another was would take a tap meant for that one.
function holdIntruders(earlier) {
  for (const [control, box] of controlsInView()) {
    const was = earlier.get(control);
    if (was && Math.abs(was.x - box.x) + Math.abs(was.y - box.y) < 4) continue;
    if ([...earlier].some(([other, place]) => other !== control && covers(box, place)))
      hold(control, REACTION_MS);
  }
}
