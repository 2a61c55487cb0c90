// Every change that the server has not confirmed. Whatever has `hx-post` makes such a change, unless
// it is a roll or a preview. Each is stored with a key before htmx sends it, and is then sent again,
// in order and from any page of this user's, until Fivefold accepts or refuses it. The key makes a
// repeat harmless. characters/web/outbox.py is the other end.

import {
  all,
  csrfToken,
  fromTemplate,
  last,
  newKey,
  on,
  one,
  setText,
  storage,
  user,
} from "./dom.js";
import { endDraft, noteAsSent } from "./drafts.js";
import { closeAround, complain, controls, dismiss, notify } from "./page.js";
import { ajax, refresh, replyTo } from "./requests.js";
import { hold, submitterOf } from "./taps.js";

const RETRY_MS = 2000;
// So many failures of one change, on a link that otherwise works, set it aside.
const MOST_FAILURES = 3;
const PREFIX = `outbox ${user} `;
const MAKES_A_CHANGE = "[hx-post]:not([data-roll], [data-preview], [data-preview] *)";
// No reply, signed out, or the database is down. Fivefold has then not judged the change.
const NOT_AN_ANSWER = [0, 401, 503];

const outbox = one("#outbox");
// This page's own changes by key. It wants their answers, even if another tab sends them first.
const ours = new Map();
// The `source` element and the tapped `control` of each of those.
const makers = new Map();
// The changes that the server has accepted, until an update has shown them.
export const accepted = new Set();
let timer;
let isSending = false;
let failures = 0;

function everyChange() {
  const names = storage.names().filter((name) => name.startsWith(PREFIX));
  const changes = new Map(ours);
  for (const change of names.map(storage.get).filter(Boolean)) changes.set(change.key, change);
  return [...changes.values()].sort((a, b) => a.n - b.n);
}

const queue = () => everyChange().filter((change) => !change.isSetAside);
export const setAside = () => everyChange().filter((change) => change.isSetAside);
export const waitingFor = (url) => [...accepted, ...queue()].filter((change) => change.url === url);

// The control that made a change, unless its form has since been given another address.
function controlOf({ key, url }) {
  const maker = makers.get(key);
  return maker?.source.getAttribute("hx-post") === url ? maker.control : undefined;
}

// A change that is `forThisPage` goes with it.
function keep(change) {
  if (ours.has(change.key)) ours.set(change.key, { ...change, isUnsent: false });
  if (!change.forThisPage) storage.set(PREFIX + change.key, change);
}

function add(given) {
  const place = (last(everyChange())?.n ?? 0) + 1;
  const change = { key: newKey(), n: place, ...given, isUnsent: true };
  ours.set(change.key, change);
  keep(change);
  dismiss();
  showWaiting();
  return change;
}

// For a change that a script makes. It has a `url`, a `body`, and whatever its maker wants to find
// again. While it `isUnsent`, it can be given again with another body.
export function send(change, delay = 0) {
  add(change);
  flushIn(delay);
}

function forget({ key }) {
  ours.delete(key);
  makers.delete(key);
  storage.remove(PREFIX + key);
  showWaiting();
}

// The tab that made the change lets it go too.
export function withdraw(change) {
  storage.tell(PREFIX + change.key, null);
  forget(change);
}

// htmx would queue a second tap in memory, where a closed tab loses it. So the first tap's request
// is ended, and sent again from the outbox.
on("htmx:confirm", ({ target }) => {
  if (target.matches(MAKES_A_CHANGE)) htmx.trigger(target, "htmx:abort");
});

on("htmx:configRequest", (event) => {
  const { elt: source, formData, headers, path } = event.detail;
  if (!source.matches(MAKES_A_CHANGE)) return;
  const change = takeTap(source, path, String(new URLSearchParams(formData)));
  if (change && !isSending && queue()[0].key === change.key) {
    headers["Idempotency-Key"] = change.key;
    event.detail.parameters = fieldsOf(change);
  } else {
    event.preventDefault();
    flushIn(0);
  }
});

// Gives the change that a tap makes, if it makes one.
function takeTap(source, url, body) {
  const control = submitterOf(source) ?? source;
  hold(control.closest("[data-steady]"));
  if (one(".clash", source)) {
    one(".clash", source).focus();
    return undefined;
  }
  const latest = last(waitingFor(url));
  // A form that is used again and again is free for the same change once it has been put away.
  const isReusable = source.matches("[data-keeps]");
  if (latest?.body === body && (controlOf(latest) || !isReusable)) {
    if (one("#waiting > *")) notify("That is waiting already.");
    return undefined;
  }
  // One that was set aside may have gone through unheard, so the same tap takes its key.
  const twin = setAside().find((other) => other.url === url && other.body === body);
  const key = twin && !isReusable ? twin.key : newKey();
  const earlier = accepted.has(latest) ? latest.body : undefined;
  makers.set(key, { source, control });
  noteAsSent(url, new URLSearchParams(body));
  return add({ key, url, body, earlier, label: labelOf(control) });
}

// What a change is called if it has to be set aside.
function labelOf(control) {
  const title = control.closest("dialog")?.querySelector("h2")?.textContent;
  const name = control.getAttribute("aria-label") ?? (control.labels?.[0] ?? control).textContent;
  return [title, name]
    .filter(Boolean)
    .map((text) => text.trim())
    .join(": ")
    .slice(0, 120);
}

// A form that says what it was opened with also names an `earlier` save that has gone through since.
function fieldsOf({ body, earlier }) {
  const fields = new FormData();
  for (const [name, value] of new URLSearchParams(body)) fields.append(name, value);
  if (earlier && [...fields.keys()].some((name) => name.startsWith("opened")))
    fields.set("earlier", earlier);
  return fields;
}

function flushIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(flush, ms);
}

function flush() {
  timer = undefined;
  const [change] = queue();
  if (!change || isSending) return;
  const headers = { "Idempotency-Key": change.key };
  ajax("POST", change.url, { source: outbox, headers, values: fieldsOf(change) });
}

// Every try of a change passes here, whether from its own control or from the outbox.
on("htmx:beforeSend", async ({ detail: { requestConfig, xhr } }) => {
  const key = requestConfig.headers["Idempotency-Key"];
  if (!key) return;
  const change = { ...queue().find((one) => one.key === key), isUnsent: false };
  keep(change);
  isSending = true;
  const reply = await replyTo(xhr);
  const isStuck = !reply.isAborted && NOT_AN_ANSWER.includes(reply.status);
  if (isStuck) await handleSilence(change, reply);
  else if (!reply.isAborted) handleAnswer(change, reply);
  isSending = false;
  if (!timer) flushIn(isStuck ? RETRY_MS : 0);
});

function handleAnswer(change, reply) {
  if (reply.status >= 500) return putAside(change, reply);
  failures = 0;
  if (reply.ok) {
    // A reply with a revision has shown the change itself.
    if (!reply.header("Fivefold-Revision")) accepted.add(change);
    for (const later of queue()) {
      if (later.url === change.url && later.n > change.n) keep({ ...later, earlier: change.body });
    }
    endDraft(change.url, new URLSearchParams(change.body));
    closeAround(controlOf(change));
  } else {
    complain(reply, controlOf(change)?.form);
  }
  forget(change);
  refresh();
}

// The changes are safe here, so their forms get out of the way, and one that is used again is freed.
async function handleSilence(change, reply) {
  for (const own of queue().filter(controlOf)) {
    const maker = makers.get(own.key);
    if (maker.source.matches("[data-keeps]")) endDraft(own.url, new URLSearchParams(own.body));
    closeAround(maker.control);
    makers.delete(own.key);
  }
  if (!one("#waiting > *")) one("#waiting").append(fromTemplate("stuck"));
  setText(one("#waiting small"), reply.status === 503 ? reply.text : "");
  if (reply.status === 401) refresh();
  showWaiting();
  // If the server answers something else, the fault is this change's own, and must not hold up others.
  const holdsOthersUp = queue().length > 1;
  const isAtFault =
    holdsOthersUp &&
    (await ajax("GET", outbox.dataset.health, { source: outbox, swap: "none" })).ok;
  failures = isAtFault ? failures + 1 : 0;
  if (failures >= MOST_FAILURES) putAside(change, reply);
}

// A change that is set aside holds nothing up, and waits for its user to try again or discard it.
function putAside({ key }, reply) {
  failures = 0;
  const change = queue().find((one) => one.key === key);
  if (!change) return;
  keep({ ...change, isSetAside: true, why: reply.text });
  closeAround(controlOf(change));
  showWaiting();
}

export function showWaiting() {
  const urls = [...accepted, ...queue()].map(({ url }) => url);
  for (const part of all("[hx-post], [data-pool]")) {
    part.toggleAttribute(
      "data-waiting",
      urls.includes(part.dataset.pool ?? part.getAttribute("hx-post")),
    );
  }
  if (urls.length === accepted.size) one("#waiting > *")?.remove();
  showSetAside(setAside()[0]);
  document.dispatchEvent(new Event("outbox:shown"));
}

function showSetAside(change) {
  if (one("#failed > *")?.dataset.key === change?.key) return;
  one("#failed").replaceChildren();
  if (!change) return;
  const line = fromTemplate("set-aside");
  line.dataset.key = change.key;
  one("q", line).textContent = change.label ?? "";
  one("q", line).hidden = !change.label;
  one(".why", line).textContent = change.why;
  one("#failed").append(line);
}

controls.tryAgain = () => {
  keep({ ...setAside()[0], isSetAside: false });
  showWaiting();
  flushIn(0);
};
controls.discardFailed = () => withdraw(setAside()[0]);
controls.discardWaiting = () => {
  if (confirm("Discard every change that is not saved yet?")) queue().forEach(withdraw);
};

// Leaving ends htmx's requests, so a beacon takes the first change to each thing. The others must
// follow it. All stay stored, since a beacon gets no reply.
addEventListener("pagehide", () => {
  const firsts = new Map(
    queue()
      .reverse()
      .map((change) => [change.url, change]),
  );
  for (const change of [...firsts.values()].reverse()) {
    keep({ ...change, isUnsent: false });
    const url = new URL(change.url, location.href);
    url.searchParams.set("Idempotency-Key", change.key);
    url.searchParams.set("Fivefold-User", user);
    const fields = new URLSearchParams(fieldsOf(change));
    fields.set("csrfmiddlewaretoken", csrfToken());
    navigator.sendBeacon(url, fields);
  }
});

// Another tab sends its own changes, unless it is closed first.
addEventListener("storage", ({ key, newValue }) => {
  if (!key?.startsWith(PREFIX)) return;
  const changeKey = key.slice(PREFIX.length);
  if (newValue === "null") ours.delete(changeKey);
  else if (newValue && ours.has(changeKey))
    ours.set(changeKey, { ...JSON.parse(newValue), isUnsent: false });
  flushIn(RETRY_MS);
  showWaiting();
});
on("visibilitychange", () => flushIn(0));
on("DOMContentLoaded", () => {
  showWaiting();
  flush();
});
