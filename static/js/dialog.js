// The dialog for a tag, the notes, a target or a row's menu. It is fetched from the address in a
// button's `data-edit`, and follows the campaign like the rest of the page.

import { on, one, parse, remember, request, serverValue, setValue } from "./dom.js";
import { showDrafts } from "./drafts.js";
import { onUpdate } from "./live.js";
import { showWaiting } from "./outbox.js";
import { complain, controls, dismiss } from "./page.js";
import { patchChildren } from "./patch.js";

const dialog = one("#editor");
let latest = 0;

// Gives the reply, unless a later request has set out.
async function load(url) {
  const number = ++latest;
  const reply = await request(url);
  if (number !== latest) return;
  if (reply?.ok) patchChildren(dialog, parse(reply.text));
  showDrafts();
  showWaiting();
  return reply;
}

async function open(url) {
  // An open dialog is led on, and an update meanwhile must not fetch what it showed before.
  dialog.hasAttribute("open") ? remember({ editing: url }) : dialog.replaceChildren();
  const reply = await load(url);
  if (!reply?.ok) return reply === undefined || complain(reply);
  // A reload then opens it again.
  remember({ editing: url });
  dismiss();
  if (dialog.hasAttribute("open")) one("input:not([type=hidden]), button", dialog).focus();
  else dialog.showModal();
}

controls.edit = (button) => open(button.dataset.edit);
// A pushed card has no choices, and changes no form.
onUpdate(({ choices }) => choices !== undefined && dialog.hasAttribute("open") && load(history.state.editing));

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

dialog.addEventListener("close", () => remember({ editing: null }) ?? showDrafts());
if (history.state?.editing) open(history.state.editing);
remember({ editing: null });
