// Keeps a live page in touch with its campaign. The socket either brings new cards, or says that
// something has changed, and htmx then fetches #feed. rolls/views/live.py is the other end.

import { all, on, one, painted, remember, setText } from "./dom.js";
import { showDrafts } from "./drafts.js";
import { accepted, showWaiting } from "./outbox.js";
import { holdStill } from "./patch.js";
import { refresh, replyTo } from "./requests.js";
import { isLeaving } from "./taps.js";

const RETRY_MS = 1000;
const POLL_MS = 5000;
const TRAY_FIRST_MS = 500;
// The server speaks every ten seconds, so a longer silence means that the socket has died.
const SILENCE_MS = 25000;

const feed = one("#feed");
// A page that is fetched from its own address takes no pushed cards, since it may have filters.
const takesCards = Boolean(feed.getAttribute("hx-get").trim());
const listeners = [];
// The campaign's revision that the whole page shows. It outlasts a reload, so that no announcement is missed.
let cursor = Math.min(Number(feed.dataset.cursor), history.state?.cursor ?? Infinity);
// The newest revision in any part of it. A roll's reply brings the tray ahead of the rest.
let newest = cursor;
// What the page was like when the feed was last asked. htmx makes one such request at a time.
let asked;
// Finishes the update that htmx is swapping in.
let finishSwap;
let trayAskedAt = -Infinity;
let postponed;
let socket;
let timer;
let isListening = false;
let fetchWorks = true;

// The names of the rolls on their way. An update says which of them have `landed`.
export const awaited = new Set();
// What is chosen on the page that the server draws it from, such as a search or a difficulty.
export const choices = () => String(new URLSearchParams([...htmx.values(feed, "get")]));
// The listener gets the `source` element of the request, which a pushed card lacks, and any card that
// has `arrived`. An update that `isFetched` from the feed also has the `choices` that it was asked with.
export const onUpdate = (listener) => listeners.push(listener);

feed.addEventListener("htmx:configRequest", ({ detail: { headers } }) => {
  const folded = all("[data-lazy]:not([open])").map(({ id }) => id);
  clearTimeout(postponed);
  asked = { choices: choices(), folded, accepted: [...accepted] };
  headers["Fivefold-Cursor"] = cursor;
  headers["Fivefold-Layout"] = feed.dataset.layout;
  headers["Fivefold-Folded"] = folded.join(" ");
  headers["Fivefold-Awaited"] = [...awaited].join(",");
});

// htmx is about to reload the page. That would cancel the way to another, such as the sheet that Claim
// leads to. If the page stays after all, it is still behind, and the socket's next message says so.
feed.addEventListener("htmx:beforeOnLoad", (event) => {
  if (!event.detail.xhr.getResponseHeader("HX-Refresh")) return;
  event.preventDefault();
  reload();
});

function reload() {
  if (isLeaving()) return;
  remember({ cursor });
  location.reload();
}

feed.addEventListener("htmx:beforeSend", async ({ detail: { xhr } }) => {
  const { status, isAborted } = await replyTo(xhr);
  if (isAborted) return;
  fetchWorks = status === 200;
  if (status === 401) reload();
  if ([401, 403, 404].includes(status)) emptyThePage();
  // While a new socket is opening, it is too soon to say that there is none.
  if (isListening || !fetchWorks || !(socket?.readyState <= WebSocket.OPEN)) showState();
});

// A reply that has a revision is an update, be it the feed's or a move's.
on("htmx:beforeSwap", ({ detail }) => {
  const header = (name) => detail.xhr.getResponseHeader(name);
  if (!detail.shouldSwap || !header("Fivefold-Revision")) return;
  const revision = Number(header("Fivefold-Revision"));
  const source = detail.requestConfig.elt;
  // Replies can overtake each other, and htmx cannot swap for a control that an update has removed.
  if (revision < newest || !source.isConnected) {
    detail.shouldSwap = false;
    refresh();
    return;
  }
  newest = revision;
  if (source !== feed) {
    // A result gets a frame to itself, since the rest takes a slow phone twice as long.
    const finish = beginUpdate({ source });
    finishSwap = async () => {
      const scrolledTo = scrollY;
      await painted();
      finish(scrollY !== scrolledTo);
    };
    return;
  }
  cursor = revision;
  for (const fold of all("[data-lazy]"))
    fold.toggleAttribute("data-stale", asked.folded.includes(fold.id));
  for (const change of asked.accepted) accepted.delete(change);
  const secrecy = header("Fivefold-Secrecy");
  const landed = header("Fivefold-Landed")?.split(",") ?? [];
  finishSwap = beginUpdate({ source, isFetched: true, choices: asked.choices, landed, secrecy });
});

on("htmx:afterSwap", () => {
  const finish = finishSwap;
  finishSwap = undefined;
  finish?.();
});

// Call this before a swap, and what it gives afterwards.
function beginUpdate(details) {
  // A roll's result replaces "Rolling…", where there is nothing to keep still.
  const putBack = details.source?.matches("[data-roll]") ? undefined : holdStill();
  const topCard = one("#log > *");
  return (hasScrolled) => {
    const arrived = one("#log > *") === topCard ? null : one("#log > *");
    for (const listener of listeners) listener({ landed: [], arrived, ...details });
    showDrafts();
    showWaiting();
    putBack?.(hasScrolled);
  };
}

function showPushed(cards, revision) {
  cursor = revision;
  newest = Math.max(newest, revision);
  if (!one("#log")) return;
  finishSwap = beginUpdate({});
  htmx.swap(feed, cards, { swapStyle: "none" });
}

// The socket tells of this page's own roll before the roll's reply has come. A whole update would
// then keep a slow phone from drawing the result, so it waits a little for that.
function refreshSoon() {
  clearTimeout(postponed);
  if (performance.now() - trayAskedAt < TRAY_FIRST_MS) postponed = setTimeout(refreshSoon, 100);
  else refresh();
}

on("htmx:beforeSend", ({ detail: { target } }) => {
  if (target.id === "tray") trayAskedAt = performance.now();
});

// A fetch from before a break may hang until it times out.
function refreshAfresh() {
  htmx.trigger(feed, "htmx:abort");
  refresh();
}

// What a removed member or a former GM could once see must not stay readable.
function emptyThePage() {
  hangUp();
  if (!feed.isConnected) return;
  document.title = "Fivefold";
  for (const part of all(".top .tabs, #news, #notice")) part.replaceChildren();
  one("main").replaceChildren(one("#shut-out").content);
  one("main").className = "narrow";
}

function state() {
  if (!feed.isConnected) return "out";
  if (!fetchWorks) return "reconnecting";
  return isListening ? "live" : "polling";
}

function showState() {
  const words = {
    reconnecting: "Reconnecting…",
    polling: "No live link. Checking every 5 seconds.",
  };
  one("#connection").dataset.state = state();
  setText(one("#connection"), words[state()] ?? "");
}

function hangUp() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onclose = null;
  socket.onmessage = null;
  socket.close();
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
  if (!isListening && (!fetchWorks || revision !== cursor)) refreshAfresh();
  else if (revision > cursor && after <= cursor && takesCards) showPushed(cards, revision);
  else if (revision > cursor || !fetchWorks) refreshSoon();
  isListening = true;
  showState();
}

function dropped() {
  hangUp();
  if (isListening) {
    refresh();
    fetchWorks = false;
  }
  isListening = false;
  showState();
  timer = setTimeout(connect, fetchWorks ? POLL_MS : RETRY_MS * (0.5 + Math.random()));
}

// Start afresh, since a phone that slept has a socket that looks open and is not.
function wake() {
  if (document.hidden) return;
  isListening = false;
  refreshAfresh();
  connect();
}

function poll() {
  if (!(isListening && fetchWorks) && !document.hidden) refresh();
}

on("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("offline", dropped);
setInterval(poll, POLL_MS);
// An update leaves out what a closed lazy fold hides.
on("toggle", ({ target }) => target.matches("[data-lazy][open]") && refresh(), { capture: true });

remember({ cursor: null });
// Not at once: iOS before 15.4 throws, since it reads our content policy as forbidding sockets. It polls.
on("DOMContentLoaded", connect);
