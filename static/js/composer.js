// The field by the log, which posts an entry or rolls plain dice.

import { all, on, one, setValue } from "./dom.js";

// It starts with /r, or is only dice and numbers, perhaps after "roll". The server reads them.
const DICE = /^\s*(\/r|(roll )?(?=.*(\d ?d|d ?[\d%]))[-+−–\d\sd%]+$)/i;
const field = one("#entry-text");

function showWhatItWillDo() {
  const isDice = DICE.test(field.value);
  const isEmpty = !field.value.trim();
  one("#post-entry").hidden = isEmpty || isDice;
  one("#roll-typed").hidden = !isDice;
  one("#entry-options").hidden = isEmpty;
  field.style.height = "";
  if (!isEmpty) field.style.height = `${field.scrollHeight + 2}px`;
}

// It is written as one character at most, and is private for as long as it names a reader.
function keepChoicesTogether({ isTrusted, target }) {
  const boxes = (name) => all(`#entry-choices [name=${name}]`);
  if (!isTrusted || !target.closest("#entry-choices")) return;
  if (target.name === "character")
    for (const box of boxes("character")) if (box !== target) setValue(box, false);
  if (target.name === "to" && target.checked) setValue(boxes("private")[0], true);
  if (target.name === "private" && !target.checked)
    for (const box of boxes("to")) setValue(box, false);
}
on("input", keepChoicesTogether);

if (field) {
  field.addEventListener("input", showWhatItWillDo);
  // With a keyboard Enter sends, and Shift+Enter starts a line. A phone has no Shift for that.
  field.addEventListener("keydown", (event) => {
    const sends = matchMedia("(pointer: fine)").matches || DICE.test(field.value);
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !sends) return;
    event.preventDefault();
    one("#composer button:not([hidden])")?.click();
  });
  one("#typed-dice").addEventListener("roll:sent", () => setValue(field, ""));
  one("#typed-dice").addEventListener("roll:refused", ({ detail: { used } }) => {
    if (!field.value) setValue(field, used.get("text"));
  });
}
