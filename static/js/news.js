// Tells a member what is new: in lines that pass over the page, in the tab's title, and in the log.

import { all, csrfToken, fromTemplate, last, make, on, one, setText, storage } from "./dom.js";
import { onUpdate } from "./live.js";
import { showBriefly } from "./page.js";

const feed = one("#feed");
const title = document.title;

// The log reads a new card to screen readers by itself, so its line is only drawn.
function passCard(card) {
  const box = !one(`#landed-${card.dataset.forRoll}`) && card.getBoundingClientRect();
  if (!box || (box.top >= 0 && box.bottom < innerHeight)) return;
  one("#news [data-text]")?.remove();
  const line = make("p", { ariaHidden: "true" });
  line.dataset.text = card.dataset.line;
  showBriefly(line, one("#news"));
}

// A tab in the background shows how many requests and hits wait.
function countRequests() {
  const count = all("#waiting-requests .request").length;
  setText(one("title"), count ? `(${count}) ${title}` : title);
}

// A card is seen once the top of the log has been on the screen with it. The server is told on
// arriving and leaving, for the member's other devices.
const seenName = `${feed.dataset.seenAt} ${feed.dataset.member}`;
const cards = () => all("[role=log] > article");
const positionOf = (card) => Number(card.dataset.position);
// This is -1 for someone who has never looked.
let reported = Number(feed.dataset.seen || -1);
let seen = Math.max(reported, Math.min(storage.get(seenName) ?? -1, Number(feed.dataset.cursor)));
// What had been seen when they last came back.
let markAfter = seen;
let isInView;

// With nothing new on coming back, the rolls that then arrive are watched, and need no mark.
function mark(isUpToDate) {
  const unseen = cards().filter((card) => markAfter >= 0 && positionOf(card) > markAfter);
  if (isUpToDate && !unseen.length) markAfter = -1;
  for (const old of all(".unseen")) if (old.parentElement !== last(unseen)) old.remove();
  if (!unseen.length || one(".unseen")) return;
  const mayGoOn = unseen.length === cards().length && unseen.length >= Number(feed.dataset.cards);
  last(unseen).append(fromTemplate(mayGoOn ? "all-unseen" : "unseen"));
}

function look() {
  if (!isInView || document.hidden) return;
  seen = Math.max(seen, 0, ...cards().map(positionOf));
  storage.set(seenName, seen);
}

function report() {
  if (seen <= reported) return;
  reported = seen;
  navigator.sendBeacon(
    feed.dataset.seenAt,
    new URLSearchParams({ seen, csrfmiddlewaretoken: csrfToken() }),
  );
}

onUpdate(({ arrived }) => {
  countRequests();
  mark(true);
  look();
  if (arrived) passCard(arrived);
});

on("visibilitychange", () => {
  if (document.hidden) return report();
  // A phone that slept fetches its new rolls only now, so the mark waits for them.
  markAfter = seen;
  mark(false);
  look();
});
addEventListener("pagehide", report);
countRequests();
mark(true);

// A filtered or older page of the log does not show everything that is new.
const top = one(".live-log") ?? (!location.search && one("#results"));
const watcher = new IntersectionObserver(([{ isIntersecting }]) => {
  const isArriving = isInView === undefined;
  isInView = isIntersecting;
  look();
  if (isArriving) report();
});
if (top) watcher.observe(top);

// A lesson is put away for good, though its roll is still the latest when the sheet is next opened.
const lesson = one(".lesson");
if (lesson && lesson.id === storage.get(`${seenName} lesson`)) lesson.open = false;
on("click", ({ target }) => {
  if (target.closest(".lesson summary")) storage.set(`${seenName} lesson`, one(".lesson").id);
});
