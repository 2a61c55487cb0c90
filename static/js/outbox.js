// Every change that the server has not confirmed. Each is stored with a key, and sent in order from
// any page of this user's, until Fivefold accepts or refuses it. The key makes a repeat harmless.
// A form, button or checkbox makes such a change by naming its address in `data-move`.

import { all, fromTemplate, last, newKey, on, one, request, setText, storage, user, valuesOf } from "./dom.js";
import { endDraft } from "./drafts.js";
import { acknowledge, closeAround, complain, controls, dismiss, notify } from "./page.js";
import { hold, onSubmit } from "./taps.js";

const RETRY_MS = 2000;
const PREFIX = `outbox ${user} `;
// Signed out, or the database is down. Fivefold has then not looked at the change.
const NOT_AN_ANSWER = [401, 503];

// This page's own changes by key. It wants their answers, even if another tab sends them first.
const ours = new Map();
// The changes that the server has accepted, until an update has shown them.
export const accepted = new Set();
// What a page does when something starts or stops waiting, and when the server has answered.
export const hooks = { paint() {}, refresh() {} };
let timer;
let isSending = false;

export const waitingFor = (url) => [...accepted, ...queue()].filter((change) => change.url === url);
// The control that made a change, unless its form has since been given another address.
const controlOf = ({ key, url }) => (ours.get(key)?.source?.dataset.move === url ? ours.get(key).control : undefined);

function queue() {
  const stored = storage.names().filter((name) => name.startsWith(PREFIX)).map(storage.get).filter(Boolean);
  return [...new Map([...ours, ...stored.map((change) => [change.key, change])]).values()].sort((a, b) => a.n - b.n);
}

// A change has a `url`, a `body`, and whatever its maker wants to find again. While it `isUnsent`, it
// can be given again with another body. One that is not `lasting` goes with this page.
export function send(given, { delay = 0, lasting = true, ...maker } = {}) {
  const change = { key: newKey(), n: (last(queue())?.n ?? 0) + 1, ...given, isUnsent: false };
  ours.set(change.key, { ...change, ...maker });
  if (lasting) storage.set(PREFIX + change.key, { ...change, isUnsent: true });
  dismiss();
  showWaiting();
  flushIn(delay);
}

// The tab that made the change lets it go too, unless it is `answered` and that tab wants the answer.
export function withdraw({ key, answered }) {
  ours.delete(key);
  storage[answered ? "remove" : "tell"](PREFIX + key, null);
  showWaiting();
}

function post(change, keepalive) {
  if (change.isUnsent) storage.set(PREFIX + change.key, { ...change, isUnsent: false });
  return request(change.url, { body: new URLSearchParams(change.body), headers: { "Idempotency-Key": change.key }, keepalive });
}

async function flushIn(ms) {
  clearTimeout(timer);
  timer = ms && setTimeout(flushIn, ms, 0);
  const [change] = queue();
  if (!change || isSending || timer) return;
  isSending = true;
  const reply = await post(change);
  isSending = false;
  const isStuck = !reply || NOT_AN_ANSWER.includes(reply.status);
  if (isStuck) showStuck(reply);
  else settle(change, reply);
  if (!timer) flushIn(isStuck ? RETRY_MS : 0);
}

function settle(change, reply) {
  if (reply.ok) {
    accepted.add({ ...change, isUnsent: false });
    endDraft(change.url, new URLSearchParams(change.body));
    closeAround(controlOf(change));
    acknowledge(reply);
  } else complain(reply, controlOf(change)?.form);
  withdraw({ ...change, answered: true });
  hooks.refresh();
}

export function showWaiting() {
  const urls = [...accepted, ...queue()].map(({ url }) => url);
  for (const part of all("[data-move]")) part.toggleAttribute("data-waiting", urls.includes(part.dataset.move));
  if (urls.length === accepted.size) one("#waiting > *")?.remove();
  hooks.paint();
}

// The changes are safe here, so their forms get out of the way, and one that is used again is freed.
function showStuck(reply) {
  for (const own of [...ours.values()].filter(controlOf)) {
    if (own.source.matches("[data-keeps]")) endDraft(own.url, new URLSearchParams(own.body));
    own.control = closeAround(own.control);
  }
  if (!one("#waiting > *")) one("#waiting").append(fromTemplate("stuck"));
  setText(one("#waiting small"), reply?.status === 503 ? reply.text : "");
  if (reply?.status === 401) hooks.refresh();
  showWaiting();
}

function move(source, control = source) {
  const [url, body] = [source.dataset.move, String(valuesOf(source, control))];
  hold(control.closest("[data-steady]"));
  if (one(".clash", source)) return one(".clash", source).focus();
  const latest = last(waitingFor(url));
  const isRepeat = latest?.body === body && (controlOf(latest) || !source.matches("[data-keeps]"));
  if (isRepeat) return one("#waiting > *") && notify({ notice: "That is waiting already." });
  if (!source.dataset.confirm || confirm(source.dataset.confirm)) send({ url, body }, { source, control });
}

onSubmit("[data-move]", move);
on("change", ({ target }) => target.matches("input[data-move]") && move(target));
controls.move = move;
controls.discardWaiting = () => confirm("Discard every change that is not saved yet?") && queue().forEach(withdraw);

// Leaving sends what it can at once: the first change to each thing, since the others must follow it.
addEventListener("pagehide", () => {
  for (const change of new Map(queue().reverse().map((change) => [change.url, change])).values()) post(change, true);
});
// Another tab sends its own changes, unless it is closed first.
addEventListener("storage", ({ key, newValue }) => {
  if (newValue === "null") ours.delete(key.slice(PREFIX.length));
  if (key?.startsWith(PREFIX)) flushIn(RETRY_MS) && showWaiting();
});
on("visibilitychange", () => flushIn(0));
on("DOMContentLoaded", showWaiting);
flushIn(0);
