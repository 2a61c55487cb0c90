// What every page has: messages, pop-ups, a few small controls, and the viewer's time zone.

import { all, cookie, csrfToken, fromTemplate, make, on, one, sayChanged, setCookie, setValue } from "./dom.js";

const NOTICE_MS = 6000;

// The server renews this cookie, since Safari keeps one that a script has set for only a week.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (cookie("zone") !== zone) setCookie("zone", zone, 365);

// Shows a line for a few seconds, after those before it. They count from when the page is in sight.
export function showBriefly(line, place, most = 1) {
  place.append(line);
  if (place.children.length > most) place.firstChild.remove();
  const start = () => setTimeout(() => line.remove(), (NOTICE_MS / 2) * (place.children.length + 1));
  if (document.hidden) on("visibilitychange", start, { once: true });
  else start();
}

export function notify({ notice, undo }, line = make("p")) {
  line.append(make("span", { textContent: notice }));
  if (undo) line.appendChild(fromTemplate("undo-button")).dataset.move = undo;
  if (notice) showBriefly(line, one("#notice"));
}

// Shows what the server said of a move that went through.
export const acknowledge = (reply) => notify(JSON.parse(reply.headers.get("HX-Trigger"))?.changed ?? {});

// Shows a refusal, or that there was no reply. It goes beside the field that it is about, if the
// user is still in that form, and into an open dialog, which covers the page's own place for it.
export function complain(reply, form) {
  const selector = `[name="${reply?.headers?.get("Fivefold-Field")}"]:not([type=checkbox])`;
  const named = form?.closest("[open]") && one(selector, form);
  const field = named || one("dialog[open] :is(input:not([type=hidden]), textarea)");
  const message = fromTemplate(field ? "complaint" : reply?.status === 401 ? "signed-out" : "refusal");
  if (reply) one("span", message).textContent = reply.text;
  if (!field) return one("#problem").replaceChildren(message);
  field.after(message);
  field.setAttribute("aria-invalid", "true");
  field.focus();
}

// A refusal is about what was chosen then, so the user's next move ends it.
export function dismiss() {
  one("#problem").replaceChildren();
  for (const complaint of all(".complaint")) {
    complaint.previousElementSibling.removeAttribute("aria-invalid");
    complaint.remove();
  }
}
on("input", ({ isTrusted }) => isTrusted && one("#problem").replaceChildren());

// With htmx, a page asks for a piece of itself: a preview, odds, or search results.
on("htmx:configRequest", ({ detail: { elt, formData, headers } }) => {
  headers["X-CSRFToken"] = csrfToken();
  for (const [name, value] of elt.matches("[data-tidy-url]") ? [...formData] : []) if (!value) formData.delete(name);
});
on("htmx:afterRequest", ({ target, detail: { xhr, successful } }) => {
  if (successful || !xhr.status || target.matches("[data-quiet]")) return;
  complain(xhr.getResponseHeader("Fivefold") && { status: xhr.status, text: xhr.responseText });
});
on("htmx:sendError", ({ target }) => target.matches("[data-quiet]") || complain());

// iOS before 15.4 has no dialogs. The style sheet places one that is open.
for (const dialog of all("dialog")) {
  dialog.showModal ??= () => dialog.setAttribute("open", "");
  dialog.close ??= () => dialog.removeAttribute("open") ?? dialog.dispatchEvent(new Event("close"));
}

// Closes the dialog, or the `details.pop`, which floats over the page so that opening it moves nothing.
export function close(element) {
  const box = element?.closest("dialog, details");
  if (box?.close) return box.close();
  if (box?.contains(document.activeElement)) one("summary", box).focus({ preventScroll: true });
  box?.removeAttribute("open");
}
export const closeAround = (control) => close(control?.closest("[data-closes]") ?? control?.form?.closest("[data-closes]"));
on("keydown", ({ key }) => key === "Escape" && !one("dialog[open]") && close(one(".pop[open]")));

// What a button does, by the name of its `data-` attribute. Other scripts add theirs.
export const controls = {
  back: () => history.back(),
  print: () => print(),
  notice: (link) => notify(link.dataset),
  close,
  dismiss,
  copy(button) {
    document.getElementById(button.dataset.copy).select();
    // navigator.clipboard does not exist over plain HTTP.
    notify({ notice: document.execCommand("copy") ? "Copied." : "Selected. Copy it from your browser's menu." });
  },
  step({ parentElement: stepper, dataset }) {
    one("input", stepper).stepUp(Number(dataset.step));
    sayChanged(one("input", stepper));
  },
  tickAll(button) {
    const boxes = all("[name=characters]", one(button.dataset.tickAll || null) ?? button.parentElement);
    const checked = boxes.some((box) => !box.checked);
    for (const box of boxes) setValue(box, checked);
  },
};

on("click", ({ target }) => {
  for (const pop of target.closest("dialog") ? [] : all(".pop[open]")) if (!pop.contains(target)) close(pop);
  const control = target.closest("button, a");
  for (const name in control?.dataset) controls[name]?.(control);
});
