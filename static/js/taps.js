// One tap, one effect. Django admin's pages load this too.

import { csrfToken, on, one, unsavedWorkOf, user } from "./dom.js";

const DOUBLE_TAP_MS = 500;
const SENDING_MS = 5000;
// The first two are Django admin's.
const SIGNS_OUT = "#login-form, #logout-form, [data-signs-out]";
const UNSAVED =
  "This browser holds work of yours that is not saved, and signing out deletes it. Sign out anyway?";

const timers = new WeakMap();
// The last button tapped, since iOS before 15.4 does not say which one sent a form.
let tapped;
let sentAt = -Infinity;
let followedAt = -Infinity;

export const isSending = () => performance.now() - sentAt < SENDING_MS;
export const isLeaving = () => performance.now() - Math.max(sentAt, followedAt) < 2 * SENDING_MS;

// This control, or every button in this `data-steady` group, ignores taps for a moment.
export function hold(element, ms = DOUBLE_TAP_MS) {
  if (!element) return;
  element.setAttribute("aria-disabled", "true");
  clearTimeout(timers.get(element));
  timers.set(
    element,
    setTimeout(() => element.removeAttribute("aria-disabled"), ms),
  );
}

function noteTap(event) {
  tapped = event.target.closest("button");
  if (event.target.closest("[aria-disabled] button, [aria-disabled]:not([data-steady])")) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.target.closest("a[href]:not([hx-get], [href^='#'])"))
    followedAt = performance.now();
}
on("click", noteTap, { capture: true });

// The button that is sending this form.
export const submitterOf = (form) =>
  tapped?.form === form && tapped.type === "submit" ? tapped : undefined;

// Enter in a field would press its form's first button, which here is a Trait or "Put on stage".
on("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && target.matches("input") && target.form?.matches("[data-no-enter]"))
    event.preventDefault();
});

function questionsFor(form) {
  const losesWork = form.matches(SIGNS_OUT) && unsavedWorkOf(user).length > 0;
  return [form.dataset.confirm, losesWork && UNSAVED].filter(Boolean);
}

// A form that htmx has not taken leads to another page.
addEventListener("submit", (event) => {
  const { target: form } = event;
  if (event.defaultPrevented || form.method !== "post") return;
  if (isSending() || !questionsFor(form).every((question) => confirm(question)))
    return event.preventDefault();
  sentAt = performance.now();
  one("[data-working]", form)?.removeAttribute("hidden");
});

// Django masks the token afresh for each page, so the server can know a late second click by it.
on("formdata", ({ formData }) => {
  if (!formData.has("csrfmiddlewaretoken")) return;
  formData.set("page", formData.get("csrfmiddlewaretoken"));
  formData.set("csrfmiddlewaretoken", csrfToken());
});

// Some browsers keep a page for Back whatever the server says, with its secrets and its used forms.
addEventListener("pageshow", ({ persisted }) => {
  document.body.hidden = persisted;
  if (persisted) location.reload();
});
