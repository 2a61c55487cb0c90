// Follows each roll that htmx sends, from a form marked `data-roll`. Rolls stay out of the outbox,
// since one that turned up minutes later would surprise the table: only a tap tries one again.

import { askForFaces } from "./dice-pad.js";
import { fromTemplate, newKey, on, one, painted } from "./dom.js";
import { endDraft } from "./drafts.js";
import { awaited, onUpdate } from "./live.js";
import { waitingFor } from "./outbox.js";
import { closeAround, complain, dismiss } from "./page.js";
import { ajax, refresh, replyTo } from "./requests.js";
import { atLeastAsSecret } from "./secrecy.js";
import { hold, submitterOf } from "./taps.js";

const PATIENCE_MS = 8000;

// By form, the roll that has not landed: its `values`, its `name` on the server, and its `notice`.
const pendingRolls = new Map();

// Where a form says that its roll is on its way.
const boxOf = (form) => one(".pending", form) ?? document.getElementById(form.dataset.pending);

// A request and Roll again bring their own label and steps, so what was typed is for the next roll.
// A second try uses nothing that is chosen.
function choicesUsed(values) {
  if (values.has("reroll")) return new URLSearchParams();
  const unused = values.has("again") || values.get("request") ? ["label", "modifier"] : [];
  if (values.has("again")) unused.push("skill", "difficulty");
  return new URLSearchParams([...values].filter(([name]) => !unused.includes(name)));
}

// Tells the page that a roll is `sent` or `refused`, and which choices it takes.
const announce = (form, what, values) =>
  htmx.trigger(form, `roll:${what}`, { used: choicesUsed(values) });

// Sends the values of an earlier tap, whatever the form holds by now.
function sendLater(form, values) {
  const event = new CustomEvent("roll:later", { detail: values });
  ajax("POST", form.getAttribute("hx-post"), { source: form, event });
}

on("htmx:confirm", (event) => {
  const form = event.target;
  if (!form.matches("[data-roll]")) return;
  if (pendingRolls.get(form)?.isOnItsWay) event.preventDefault();
  // An update may have brought the last roll while its own request still hangs.
  else htmx.trigger(form, "htmx:abort");
});

on("htmx:configRequest", (event) => {
  const { elt: form, formData, triggeringEvent } = event.detail;
  if (!form.matches("[data-roll]")) return;
  const isFromATap = triggeringEvent.type === "submit";
  const values = isFromATap ? formData : triggeringEvent.detail;
  const button = isFromATap ? submitterOf(form) : undefined;
  if (button?.dataset.sides && takesRealDice(form, values)) {
    event.preventDefault();
    sendWithFaces(form, button, values);
    return;
  }
  begin(form, values);
  // The page changes only once htmx has sent the request.
  queueMicrotask(() => showOnItsWay(form, button));
  event.detail.parameters = values;
  event.detail.timeout = PATIENCE_MS;
});

// A blind roll always uses the server's dice, and so does one for a whole gang.
function takesRealDice(form, values) {
  if (values.has("reroll")) return values.has("real_dice");
  if (values.has("gang")) return false;
  const isAskedBlind =
    values.get("request") && form.elements.request.dataset.visibility === "blind";
  return values.has("real_dice") && values.get("visibility") !== "blind" && !isAskedBlind;
}

async function sendWithFaces(form, button, values) {
  const faces = await askForFaces(button);
  if (!faces) return;
  values.set("faces", faces);
  sendLater(form, values);
}

function begin(form, values) {
  // After a roll that got no answer, the next has the same key. If the first went through after
  // all, the server then makes no second one.
  values.set("key", pendingRolls.has(form) ? end(form).get("key") : newKey());
  const box = boxOf(form);
  // An aim that has been picked counts, though the page may not show it yet.
  for (const { body } of waitingFor(box.dataset.aim))
    values.set("aim", new URLSearchParams(body).get("at"));
  const name = `${box.dataset.character ?? 0} ${values.get("key")}`;
  pendingRolls.set(form, { values, notice: fromTemplate("on-its-way"), name, isOnItsWay: true });
  awaited.add(name);
}

function showOnItsWay(form, button) {
  const { notice, values } = pendingRolls.get(form);
  const box = boxOf(form);
  hold((button ?? form).closest("[data-steady]"));
  box.append(notice);
  dismiss();
  announce(form, "sent", values);
  if (!form.contains(box)) box.closest(".tray")?.scrollIntoView({ block: "nearest" });
}

function end(form) {
  const { name, notice, values } = pendingRolls.get(form);
  pendingRolls.delete(form);
  awaited.delete(name);
  notice.remove();
  return values;
}

function land(form) {
  endDraft(form.getAttribute("hx-post"), choicesUsed(end(form)));
  closeAround(form);
}

on("htmx:beforeSend", async ({ target: form, detail: { xhr } }) => {
  const roll = pendingRolls.get(form);
  if (!roll) return;
  const reply = await replyTo(xhr);
  // htmx has put the result into the tray, and nothing should keep it from being drawn.
  if (reply.header("Fivefold-Revision")) {
    roll.notice.remove();
    await painted();
  }
  if (pendingRolls.get(form) === roll) handleReply(form, roll, reply);
  if (!isRefusal(reply)) refresh();
});

const isRefusal = ({ status }) => status >= 400 && status < 500;

function handleReply(form, roll, reply) {
  if (reply.ok) {
    // A row of the GM's screen says "Rolling…" until an update brings it the result. A gang's
    // does not wait for that, since the one whose roll it awaits may have gone down meanwhile.
    const awaitsItsRow = roll.notice.closest("[data-character]") && !roll.values.has("gang");
    if (reply.header("Fivefold-Revision") || !awaitsItsRow) land(form);
    return;
  }
  if (reply.status) complain(reply, form);
  if (isRefusal(reply)) {
    announce(form, "refused", end(form));
    return;
  }
  roll.isOnItsWay = false;
  roll.notice.replaceChildren(...fromTemplate("no-answer").children);
  one(".primary", roll.notice).onclick = () => sendLater(form, atLeastAsSecret(roll.values));
  roll.notice.lastElementChild.onclick = () => roll.notice.remove();
}

// An update can also bring a roll before its own reply, or when that reply was lost.
onUpdate(({ landed }) => {
  for (const [form, { name }] of pendingRolls) {
    if (landed.includes(name)) land(form);
    else if (!form.isConnected) end(form);
  }
});
