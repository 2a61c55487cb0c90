// Sends the forms that name an address in `data-roll`. Rolls stay out of the outbox, since one that
// turned up minutes later would surprise the table: an unanswered roll is retried only by a tap.

import { askForFaces } from "./dice-pad.js";
import { fromTemplate, newKey, one, valuesOf } from "./dom.js";
import { endDraft } from "./drafts.js";
import { awaited, onUpdate, refresh, requestUpdate } from "./live.js";
import { waitingFor } from "./outbox.js";
import { acknowledge, closeAround, complain, dismiss } from "./page.js";
import { patchRegion } from "./patch.js";
import { atLeastAsSecret } from "./secrecy.js";
import { hold, onSubmit } from "./taps.js";

const PATIENCE_MS = 8000;

// By form, the roll that has not landed: its `values`, its `name` on the server, and its `notice`.
const pendingRolls = new Map();
// What a page does as a roll is `sent` or `refused`. It gets the form, and the choices that the roll takes.
export const hooks = { sent() {}, refused() {} };

// A request and Roll again bring their own label and steps, so what was typed is for the next roll.
function choicesUsed(values) {
  const unused = values.has("again") || values.get("request") ? ["label", "modifier"] : [];
  if (values.has("again")) unused.push("skill", "difficulty");
  return new URLSearchParams([...values].filter(([name]) => !unused.includes(name)));
}

function end(form) {
  const { name, notice, values } = pendingRolls.get(form);
  pendingRolls.delete(form);
  awaited.delete(name);
  notice.remove();
  return values;
}

const land = (form) => endDraft(form.dataset.roll, choicesUsed(end(form)));

// The result gets a frame to itself, since the rest of an update takes a slow phone twice as long.
function showResult(tray, notice) {
  patchRegion(tray);
  notice.remove();
  return new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
}

async function send(form, values) {
  // After a roll that got no answer, the next has the same key. If the first went through after
  // all, the server then makes no second one.
  values.set("key", pendingRolls.has(form) ? end(form).get("key") : newKey());
  const box = one(".pending", form) ?? document.getElementById(form.dataset.pending);
  // A target that has been picked counts, though the page may not show it yet.
  for (const { body } of waitingFor(box.dataset.aim)) values.set("aim", new URLSearchParams(body).get("at"));
  const notice = box.appendChild(fromTemplate("on-its-way"));
  const roll = { values, notice, name: `${box.dataset.character ?? 0} ${values.get("key")}`, isOnItsWay: true };
  const showFirst = (markup) => one("#tray", markup) && showResult(one("#tray", markup), notice);
  const answer = requestUpdate(form.dataset.roll, { body: values, timeout: PATIENCE_MS, showFirst });
  pendingRolls.set(form, roll);
  awaited.add(roll.name);
  dismiss();
  hooks.sent(form, choicesUsed(values));
  if (!form.contains(box)) box.closest(".tray")?.scrollIntoView({ block: "nearest" });

  const reply = await answer;
  if (reply?.ok) acknowledge(reply);
  if (pendingRolls.get(form) !== roll) return;
  if (reply?.ok) {
    // A sheet's plain dice answer with no page, and "Rolling…" stays until an update brings them.
    if (!box.dataset.character || reply.headers.has("HX-Refresh")) land(form);
    return refresh();
  }
  if (reply) complain(reply, form);
  if (reply?.status < 500) return hooks.refused(form, choicesUsed(end(form)));
  roll.isOnItsWay = false;
  notice.replaceChildren(...fromTemplate("no-answer").children);
  one(".primary", notice).onclick = () => send(form, atLeastAsSecret(values));
  notice.lastElementChild.onclick = () => notice.remove();
  refresh();
}

onSubmit("[data-roll]", async (form, button) => {
  if (pendingRolls.get(form)?.isOnItsWay) return;
  const values = valuesOf(form, button);
  // A blind roll always uses the server's dice.
  const isBlind = [values.get("request") && form.elements.request.dataset.visibility, values.get("visibility")].includes("blind");
  if (button?.dataset.sides && values.has("real_dice") && !isBlind) values.set("faces", await askForFaces(button));
  if (values.get("faces") === "") return;
  hold((button ?? form).closest("[data-steady]"));
  closeAround(button);
  send(form, values);
});

// An update can also bring a roll before its own reply, or when that reply was lost.
onUpdate(({ body, landed }) => {
  for (const [form, { values, name }] of pendingRolls) {
    if (values === body || landed?.includes(name)) land(form);
    else if (!form.isConnected) end(form);
  }
});
