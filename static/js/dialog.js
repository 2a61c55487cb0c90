// The dialog in which a tag or the notes are edited. Its form is fetched from the address in a
// button's `data-edit`, and follows the campaign like the rest of the page.

import { all, on, one, parse, remember, request, serverValue, setValue } from "./dom.js";
import { hasDraft, showDrafts } from "./drafts.js";
import { onUpdate } from "./live.js";
import { close, complain, controls, dismiss } from "./page.js";
import { patchChildren } from "./patch.js";

const dialog = one("#editor");
let latest;

async function load(url) {
  const ours = request(url);
  latest = ours;
  const reply = await ours;
  const isOpen = dialog.hasAttribute("open");
  if (latest !== ours || (isOpen && !reply?.ok)) return;
  if (!reply?.ok) return complain(reply);
  if (!isOpen) dialog.replaceChildren();
  patchChildren(dialog, parse(reply.text));
  showDrafts();
  if (isOpen) return;
  // A reload then opens the dialog again.
  remember({ editing: url });
  dismiss();
  close(one(".pop[open]"));
  dialog.showModal();
}

function markDrafts() {
  for (const button of all("[data-edit]")) button.classList.toggle("has-draft", hasDraft(button.dataset.edit));
}

controls.edit = (button) => load(button.dataset.edit);
onUpdate(({ choices }) => {
  markDrafts();
  // A pushed card has no choices, and changes no form.
  if (choices !== undefined && dialog.hasAttribute("open")) load(history.state.editing);
});

// A name that the campaign already uses fills in the fields that have not been set by hand.
on("input", ({ target }) => {
  if (!target.list || !dialog.contains(target)) return;
  const options = [...target.list.options];
  const known = options.find(({ value }) => value.toLowerCase() === target.value.trim().toLowerCase());
  for (const name in options[0]?.dataset) {
    const field = target.form.elements[name];
    if (field.value !== (field.suggested ?? serverValue(field))) continue;
    field.suggested = known?.dataset[name] ?? serverValue(field);
    setValue(field, field.suggested);
  }
});

dialog?.addEventListener("close", () => {
  latest = null;
  remember({ editing: null });
  markDrafts();
});

markDrafts();
if (history.state?.editing) load(history.state.editing);
remember({ editing: null });
