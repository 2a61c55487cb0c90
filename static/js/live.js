// Keeps a live page in touch with its campaign. The socket either brings new cards, or says that
// something has changed, and the page then fetches its regions. rolls/views/live.py is the other end.

import { all, on, one, parse, remember, request, setText, valuesOf } from "./dom.js";
import { showDrafts } from "./drafts.js";
import { accepted, hooks, showWaiting } from "./outbox.js";
import { keepingStill, patch, patchRegion } from "./patch.js";
import { isLeaving } from "./taps.js";

const RETRY_MS = 1000;
const POLL_MS = 5000;
// The server speaks every ten seconds, so a longer silence means that the socket has died.
const SILENCE_MS = 25000;

const feed = one("#feed");
const listeners = [];
// The campaign's revision that the page shows. It outlasts a reload, so that no announcement is missed.
let cursor = Math.min(Number(feed.dataset.cursor), history.state?.cursor ?? Infinity);
// Requests are numbered, because their replies can overtake each other.
let sent = 0;
let shown = { number: 0, revision: cursor };
let fetching = null;
let isWanted = false;
let socket;
let timer;
let isListening = false;
let fetchWorks = true;

// The names of the rolls on their way. An update says which of them have `landed`.
export const awaited = new Set();
// What is chosen on the page that the server draws it from, such as a search or a difficulty.
export const choices = () => String(valuesOf(feed));
// The listener gets the update's `markup`, the revision `since` which it is news, and any card that
// has `arrived`. One that was not pushed also has the `choices` and the `body` that it was asked with.
export const onUpdate = (listener) => listeners.push(listener);

// Makes a request whose reply may be an update, as a roll's is, and shows that.
export async function requestUpdate(url, options = {}) {
  const asked = { number: ++sent, choices: choices(), body: options.body, settled: [...accepted] };
  const folded = all("[data-lazy]:not([open])").map(({ id }) => id);
  const headers = {
    "Fivefold-Cursor": cursor,
    "Fivefold-Layout": feed.dataset.layout,
    "Fivefold-Folded": folded.join(" "),
    "Fivefold-Awaited": [...awaited].join(","),
  };
  const reply = await request(url, { ...options, headers });
  if (reply?.headers.has("HX-Refresh")) reload();
  if (!feed.isConnected || !reply?.headers.has("Fivefold-Cursor")) return reply;
  const revision = Number(reply.headers.get("Fivefold-Cursor"));
  if (asked.number < shown.number || revision < shown.revision) return refresh() && reply;
  shown = { number: asked.number, revision };
  const markup = parse(reply.text);
  if (options.showFirst) await options.showFirst(markup);
  if (shown.number !== asked.number) return reply;
  for (const fold of all("[data-lazy]")) fold.toggleAttribute("data-stale", folded.includes(fold.id));
  for (const change of asked.settled) accepted.delete(change);
  apply(markup, revision, { ...asked, landed: reply.headers.get("Fivefold-Landed")?.split(",") });
  return reply;
}

// One fetch at a time, except `afresh`: one from before a break may hang until it times out.
// A page with no feed of its own is fetched from its address, filters and all.
export async function refresh({ afresh } = {}) {
  isWanted = fetching && !afresh;
  if (isWanted || !feed.isConnected) return;
  const ours = requestUpdate(feed.dataset.path ? `${feed.dataset.path}?${choices()}` : location.href);
  fetching = ours;
  const status = (await ours)?.status;
  if (fetching !== ours) return;
  fetching = null;
  fetchWorks = status === 200;
  if (status === 401) reload();
  if ([401, 403, 404].includes(status)) emptyThePage();
  // While a new socket is opening, it is too soon to say that there is none.
  if (isListening || !fetchWorks || !(socket?.readyState <= WebSocket.OPEN)) showState();
  if (isWanted) refresh();
}

// A reload would cancel the way to another page, such as the sheet that Claim leads to. If the page
// stays after all, it is still behind, and the socket's next message has it fetch again.
function reload() {
  if (isLeaving()) return;
  remember({ cursor });
  location.reload();
}

function apply(markup, revision, details) {
  const since = cursor;
  cursor = Math.max(cursor, revision);
  keepingStill(() => {
    all("[data-digest]", markup).forEach(patchRegion);
    const arrived = one("#log") && mergeCards(one("#log"), all("#log > *", markup));
    for (const listener of listeners) listener({ markup, since, arrived, ...details });
    showDrafts();
    showWaiting();
  });
}

// Gives the card that is new at the top of the log, if there is one.
function mergeCards(log, cards) {
  const newest = log.firstElementChild;
  for (const card of cards) {
    const isOlder = (other) => Number(other.dataset.position) < Number(card.dataset.position);
    if (document.getElementById(card.id)) patch(document.getElementById(card.id), card);
    else log.insertBefore(card, [...log.children].find(isOlder) ?? null);
  }
  const tooOld = `article:nth-of-type(${Number(feed.dataset.cards) + 1})`;
  for (const part of all(`${tooOld}, ${tooOld} ~ *`, log)) if (!part.contains(document.activeElement)) part.remove();
  return log.firstElementChild === newest ? null : log.firstElementChild;
}

// What a removed member or a former GM could once see must not stay readable.
function emptyThePage() {
  hangUp();
  document.title = "Fivefold";
  for (const part of all(".top .tabs, #news, #notice")) part.replaceChildren();
  one("main").replaceChildren(one("#shut-out").content);
  one("main").className = "narrow";
}

function showState() {
  const state = !feed.isConnected ? "out" : !fetchWorks ? "reconnecting" : isListening ? "live" : "polling";
  const words = { reconnecting: "Reconnecting…", polling: "No live link. Checking every 5 seconds." };
  one("#connection").dataset.state = state;
  setText(one("#connection"), words[state] ?? "");
}

function hangUp() {
  clearTimeout(timer);
  if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
}

function connect() {
  hangUp();
  if (!feed.isConnected) return;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}${feed.dataset.socket}`);
  socket.onclose = dropped;
  socket.onmessage = ({ data }) => hear(JSON.parse(data));
  timer = setTimeout(dropped, SILENCE_MS);
}

// Pushed cards are all that happened after the revision `after`. A page that is further behind has
// missed something else, and fetches. So does one that a greeting finds ahead of a restored backup.
function hear({ revision, after, cards }) {
  clearTimeout(timer);
  timer = setTimeout(dropped, SILENCE_MS);
  if (!isListening && (!fetchWorks || revision !== cursor)) refresh({ afresh: true });
  else if (revision > cursor && after <= cursor && feed.dataset.path) apply(inLocalTime(parse(cards)), revision);
  else if (revision > cursor || !fetchWorks) refresh();
  isListening = true;
  showState();
}

// A pushed card was rendered once for everyone.
function inLocalTime(markup) {
  for (const time of all("time", markup)) time.textContent = new Date(time.dateTime).toTimeString().slice(0, 5);
  return markup;
}

function dropped() {
  hangUp();
  if (isListening) refresh();
  fetchWorks &&= !isListening;
  isListening = false;
  showState();
  timer = setTimeout(connect, fetchWorks ? POLL_MS : RETRY_MS * (0.5 + Math.random()));
}

// Start afresh, since a phone that slept has a socket that looks open and is not.
function wake() {
  if (document.hidden) return;
  isListening = false;
  refresh({ afresh: true });
  connect();
}

on("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("offline", dropped);
setInterval(() => !(isListening && fetchWorks) && !document.hidden && refresh(), POLL_MS);
// An update leaves out what a closed lazy fold hides, and is for the address that the page had.
on("toggle", ({ target }) => target.matches("[data-lazy][open]") && refresh(), { capture: true });
on("htmx:pushedIntoHistory", refresh);

remember({ cursor: null });
hooks.refresh = refresh;
// Not at once: iOS before 15.4 throws, since it reads our content policy as forbidding sockets. It polls.
on("DOMContentLoaded", connect);
