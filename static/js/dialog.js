// The dialog for a roll, a tag, the notes, an aim and the like. It opens when a button has fetched
// something into #editor, and follows the campaign like the rest of the page.

import { on, one, remember, serverValue, setValue } from "./dom.js";
import { showDrafts } from "./drafts.js";
import { onUpdate } from "./live.js";
import { showWaiting } from "./outbox.js";
import { complain, dismiss } from "./page.js";
import { ajax, replyTo } from "./requests.js";

const dialog = one("#editor");
const isOpen = () => dialog.hasAttribute("open");
// The latest request for it: its `xhr` and `url`, and whether it `isOpening` something new.
let latest;

// htmx would queue a second tap on a button, and open the dialog again after whatever came next.
on("htmx:confirm", ({ target, detail }) => {
  if (detail.target === dialog) htmx.trigger(target, "htmx:abort");
});

on("htmx:beforeSend", async ({ detail: { target, xhr, requestConfig, pathInfo } }) => {
  if (target !== dialog) return;
  // An update may take over from a button's request that has not been shown yet.
  const isOpening = requestConfig.elt !== dialog || !isOpen() || latest.isOpening;
  latest = { xhr, url: pathInfo.finalRequestPath, isOpening };
  const { ok, isAborted } = await replyTo(xhr);
  // The dialog goes on following what it shows.
  if (!ok && !isAborted && latest.xhr === xhr)
    latest = { url: history.state?.editing, isOpening: false };
});

dialog.addEventListener("htmx:beforeSwap", (event) => {
  if (event.target === dialog && event.detail.xhr !== latest.xhr) event.preventDefault();
});

dialog.addEventListener("htmx:afterSwap", () => {
  showDrafts();
  showWaiting();
  if (!latest.isOpening) return;
  latest.isOpening = false;
  // A reload then opens it again.
  remember({ editing: latest.url });
  dismiss();
  if (isOpen()) one("input:not([type=hidden]), button", dialog).focus();
  else dialog.showModal();
});

const load = (url, swap) => ajax("GET", url, { source: dialog, target: dialog, swap });

onUpdate(({ isFetched }) => {
  if (isFetched && isOpen()) load(latest.url, latest.isOpening ? "innerHTML" : "patchInside");
});

// A name that the campaign already uses fills in the fields that have not been set by hand.
on("input", ({ target }) => {
  if (!target.list || !dialog.contains(target)) return;
  const options = [...target.list.options];
  const known = options.find(
    ({ value }) => value.toLowerCase() === target.value.trim().toLowerCase(),
  );
  for (const name in options[0]?.dataset) {
    const field = target.form.elements[name];
    if (field.value !== (field.suggested ?? serverValue(field))) continue;
    field.suggested = known?.dataset[name] ?? serverValue(field);
    setValue(field, field.suggested);
  }
});

dialog.addEventListener("close", () => {
  remember({ editing: null });
  showDrafts();
});

on("DOMContentLoaded", async () => {
  const url = history.state?.editing;
  if (!url) return;
  remember({ editing: null });
  const reply = await load(url, "innerHTML");
  if (!reply.ok) complain(reply);
});
