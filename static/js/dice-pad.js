// Real dice: a pad that asks for the face of each die.

import { all, make, one } from "./dom.js";
import { hold } from "./taps.js";

const DOUBLE_TAP_MS = 300;
const WITH_PIPS = [3, 6];

function key(face, sides) {
  const look = WITH_PIPS.includes(sides) ? `class="die" data-face="${face}"` : 'class="die numbered"';
  return make("button", { type: "button", value: face, ariaLabel: `Face ${face}`, innerHTML: `<span ${look}>${face}</span>` });
}

// Resolves to the faces for this roll button, as in "2,5", or to "" if the pad is closed first.
export async function askForFaces(button) {
  const pad = one("#dice-pad");
  const keys = one(".faces", pad);
  const dice = button.dataset.sides.split(",").map(Number);
  const faces = [];

  function prompt() {
    const sides = dice[faces.length];
    const soFar = faces.length ? ` So far: ${faces.join(", ")}.` : "";
    one("#pad-progress").textContent = `Tap the face of die ${faces.length + 1} of ${dice.length}.${soFar}`;
    // The keys stay between dice of one size, and so does the focus.
    if (keys.children.length === sides) return;
    keys.replaceChildren(...Array.from({ length: sides }, (_, index) => key(index + 1, sides)));
    keys.firstChild.focus();
  }

  keys.onclick = ({ target }) => {
    if (!target.closest("button")) return;
    faces.push(target.closest("button").value);
    if (faces.length < dice.length) prompt();
    else pad.close();
  };
  one("#pad-title").textContent = one(".name", button).textContent.trim();
  prompt();
  pad.showModal();
  hold(keys, DOUBLE_TAP_MS);
  await new Promise((closed) => pad.addEventListener("close", closed, { once: true }));
  // The pad covered other buttons, where the second half of a double tap would land.
  for (const group of all("[data-steady]")) hold(group);
  return faces.length === dice.length ? faces.join(",") : "";
}
