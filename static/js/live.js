// Keeps a page up to date. The socket only says that something changed; htmx fetches what.

const RETRY_MS = 1000;
const POLL_MS = 5000;
// The server speaks every ten seconds.
const SILENCE_MS = 25000;
const REACTION_MS = 700;

const feed = document.querySelector("#feed");
const log = document.querySelector("#log");
const banner = document.querySelector("#connection");
const on = (name, handler) => document.addEventListener(name, handler);

let cursor = Number(feed.dataset.cursor);
let socket, retry, watchdog;
let listening = false;
let fetchWorks = true;
let shutOut = "";

const refresh = () => htmx.trigger(feed, "refresh");

// ---- The connection

function show(state, text) {
  banner.dataset.state = state;
  if (banner.textContent !== text) banner.textContent = text;
}

function showState() {
  if (shutOut) show("out", shutOut);
  else if (listening && fetchWorks) show("live", "");
  else if (fetchWorks) show("polling", "No live link. Checking every 5 seconds.");
  else show("reconnecting", "Reconnecting…");
}

function connect() {
  clearTimeout(retry);
  if (socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  socket = new WebSocket(`${location.origin.replace("http", "ws")}${feed.dataset.socket}`);
  socket.onclose = dropped;
  let greeted = false;
  socket.onmessage = ({ data }) => {
    expectNews();
    // A fetch from before the break may hang until it times out, and the catch-up would queue.
    if (!greeted && !fetchWorks) htmx.trigger(feed, "htmx:abort");
    if (!greeted || !fetchWorks || JSON.parse(data).revision > cursor) refresh();
    greeted = listening = true;
    showState();
  };
  expectNews();
}

function expectNews() {
  clearTimeout(watchdog);
  watchdog = setTimeout(dropped, SILENCE_MS);
}

function dropped() {
  if (listening) {
    listening = fetchWorks = false;
    showState();
    refresh();
  }
  clearTimeout(retry);
  retry = setTimeout(connect, shutOut || fetchWorks ? POLL_MS : RETRY_MS * (0.5 + Math.random()));
}

// A phone that slept has a socket that looks open and is not.
function wake() {
  if (document.hidden) return;
  htmx.trigger(feed, "htmx:abort");
  refresh();
  listening = false;
  connect();
}

on("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("offline", dropped);
setInterval(() => (listening && fetchWorks) || document.hidden || refresh(), POLL_MS);
on("changed", refresh);

// ---- Fetching

let sent = 0;
let applied = 0;

on("htmx:configRequest", ({ detail }) => {
  detail.headers["Fivefold-Cursor"] = cursor;
  detail.headers["Fivefold-Layout"] = feed.dataset.layout;
});

on("htmx:beforeSend", ({ detail }) => (detail.xhr.serial = ++sent));

on("htmx:beforeSwap", ({ detail }) => {
  const revision = detail.xhr.getResponseHeader("Fivefold-Cursor");
  if (revision === null) return;
  // Replies can overtake each other, and an older one must not paint over a newer.
  if (detail.xhr.serial < applied || Number(revision) < cursor) {
    detail.shouldSwap = false;
    refresh();
  } else {
    [applied, cursor] = [detail.xhr.serial, Number(revision)];
    holdPlace();
  }
});

feed.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  if (!xhr.status) return;
  fetchWorks = xhr.status === 200;
  shutOut = {
    401: "You are signed out. Reload to sign in again.",
    403: "This page is no longer yours to see.",
    404: "This page is no longer yours to see.",
  }[xhr.status];
  // While a new socket is opening, it is too soon to say that there is none.
  if (listening || !fetchWorks || socket.readyState === WebSocket.CLOSED) showState();
});

for (const name of ["htmx:sendError", "htmx:timeout"]) {
  feed.addEventListener(name, () => {
    fetchWorks = false;
    showState();
  });
}

// ---- Swapping, without disturbing whoever is using the page

on("htmx:oobBeforeSwap", ({ detail }) => {
  const { target, fragment } = detail;
  if (target === log) {
    detail.shouldSwap = false;
    mergeCards([...fragment.children]);
  } else if (target.dataset.digest === fragment.dataset.digest) {
    detail.shouldSwap = false;
  } else {
    target.dataset.digest = fragment.dataset.digest;
    carryOver(target, fragment);
  }
});

function mergeCards(cards) {
  for (const card of cards) {
    const shown = document.getElementById(card.id);
    const older = [...log.children].find((other) => +other.dataset.position < +card.dataset.position);
    if (shown) {
      carryOver(shown, card);
      shown.replaceWith(card);
    } else {
      log.insertBefore(card, older ?? null);
    }
    htmx.process(card);
    if (!shown && card === log.firstElementChild) htmx.trigger(card, "arrived");
  }
  // A void is for good, and must not fall on a card that has just slid under the pointer.
  if (cards.length) htmx.trigger(log, "steady", { ms: REACTION_MS });
  for (const card of [...log.children].slice(Number(log.dataset.size))) {
    if (!card.contains(document.activeElement)) card.remove();
  }
}

// What the user has ticked, typed or unfolded goes into the new markup.
function carryOver(before, after) {
  for (const old of before.querySelectorAll(":is(input, select, details)[id]")) {
    const fresh = after.querySelector(`#${CSS.escape(old.id)}`);
    if (!fresh) continue;
    if (old.matches("details")) fresh.open = old.open;
    else if (old.matches("[type=radio]")) fresh.checked ||= old.checked;
    else if (old.matches("[type=checkbox]")) fresh.checked = old.checked;
    else fresh.value = old.value;
    if (fresh.selectedIndex === -1) fresh.selectedIndex = 0;
  }
}

// A change of role reloads the page, and what was typed waits here meanwhile.
on("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
  if (!xhr.getResponseHeader("HX-Refresh")) return;
  const typed = [...document.querySelectorAll("input[id]")].filter(({ type }) => type === "text");
  sessionStorage[location.pathname] = JSON.stringify(typed.map(({ id, value }) => [id, value]));
});

for (const [id, value] of JSON.parse(sessionStorage[location.pathname] ?? "[]")) {
  const field = document.getElementById(id);
  if (field) field.value = value;
}
sessionStorage.removeItem(location.pathname);

let place;

function holdPlace() {
  const focused = document.activeElement;
  // Someone who has scrolled into the log is reading it. Not every browser anchors by itself.
  const edge = Math.max(0, log.parentElement.getBoundingClientRect().top);
  const reading = log.getBoundingClientRect().top < edge;
  const card = reading && [...log.children].find((one) => one.getBoundingClientRect().bottom > edge);
  place = {
    focused,
    home: focused.closest("[data-digest], article")?.id,
    card: card?.id,
    top: card && card.getBoundingClientRect().top,
  };
}

on("htmx:afterSwap", () => {
  if (!place) return;
  const { focused, home, card, top } = place;
  place = null;
  // htmx refocuses by id. If that control is gone, focus stays close by.
  if (!focused.isConnected && document.activeElement === document.body) {
    document.getElementById(home)?.focus({ preventScroll: true });
  }
  const moved = document.getElementById(card)?.getBoundingClientRect().top - top;
  const column = log.parentElement;
  if (moved) (column.scrollTop ? column : window).scrollBy(0, moved);
});

connect();
