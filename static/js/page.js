// What every page has: messages, pop-ups, a few small controls, and the viewer's time zone.

import {
  all,
  cookie,
  fromTemplate,
  make,
  on,
  one,
  sayChanged,
  setCookie,
  setValue,
} from "./dom.js";
import { replyTo } from "./requests.js";

const NOTICE_MS = 6000;
const MOST_LINES = 5;

// The server renews this cookie, since Safari keeps one that a script has set for only a week.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (cookie("zone") !== zone) setCookie("zone", zone, 365);

// A line stays for a few seconds, after those before it. They count from when the page is in sight.
function removeSoon(line) {
  const place = line.parentElement;
  if (place.children.length > MOST_LINES) place.firstElementChild.remove();
  const start = () => setTimeout(() => remove(line), (NOTICE_MS / 2) * (place.children.length + 1));
  if (document.hidden) on("visibilitychange", start, { once: true });
  else start();
}

// The white space round the last line goes with it, so that a style can tell that there is none.
function remove(line) {
  const place = line.parentElement;
  line.remove();
  if (place && !place.children.length) place.replaceChildren();
}

on("htmx:load", ({ target }) => target.matches(".notices > *") && removeSoon(target));

export function showBriefly(line, place) {
  place.append(line);
  removeSoon(line);
}

// A notice that does not come from the server.
export function notify(text) {
  const line = make("p");
  line.append(make("span", { textContent: text }));
  one("#notice").replaceChildren();
  showBriefly(line, one("#notice"));
}

// Shows a refusal, or that there was no reply. It goes beside the field that it is about, if the
// user is still in that form, and into an open dialog, which covers the page's own place for it.
export function complain(reply, form) {
  const selector = `[name="${reply.header("Fivefold-Field")}"]:not([type=checkbox])`;
  const named = form?.closest("[open]") && one(selector, form);
  const field = named || one("dialog[open] :is(input:not([type=hidden]), textarea)");
  const toast = reply.status === 401 ? "signed-out" : "refusal";
  const message = fromTemplate(field ? "complaint" : toast);
  if (reply.status) one("span", message).textContent = reply.text;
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

// A form that keeps its filters in the address leaves the empty ones out.
on("htmx:configRequest", ({ detail: { elt, formData } }) => {
  if (!elt.matches("[data-tidy-url]")) return;
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

// A request that changes nothing is not tried again, so its user is told when it fails.
on("htmx:beforeSend", async ({ target, detail: { xhr } }) => {
  if (!target.matches("[hx-get]:not([data-quiet]), [data-preview], [data-preview] *")) return;
  const reply = await replyTo(xhr);
  if (!reply.ok && !reply.isAborted) complain(reply);
});

// iOS before 15.4 has no dialogs. The style sheet places one that is open.
for (const dialog of all("dialog")) {
  dialog.showModal ??= () => dialog.setAttribute("open", "");
  dialog.close ??= () => {
    dialog.removeAttribute("open");
    dialog.dispatchEvent(new Event("close"));
  };
}

// Closes the dialog, or the `details.pop`, which floats over the page so that opening it moves nothing.
export function close(element) {
  const box = element?.closest("dialog, details");
  if (box?.close) return box.close();
  if (box?.contains(document.activeElement)) one("summary", box).focus({ preventScroll: true });
  box?.removeAttribute("open");
}
export const closeAround = (control) =>
  close(control?.closest("[data-closes]") ?? control?.form?.closest("[data-closes]"));
on("keydown", ({ key }) => key === "Escape" && !one("dialog[open]") && close(one(".pop[open]")));

// What a button does, by the name of its `data-` attribute. Other scripts add theirs.
export const controls = {
  back: () => history.back(),
  print: () => print(),
  notice: (link) => notify(link.dataset.notice),
  close,
  dismiss,
  opens({ dataset }) {
    dismiss();
    document.getElementById(dataset.opens).showModal();
  },
  toggles(button) {
    const part = document.getElementById(button.dataset.toggles);
    part.hidden = !part.hidden;
    button.setAttribute("aria-expanded", !part.hidden);
  },
  copy(button) {
    document.getElementById(button.dataset.copy).select();
    // navigator.clipboard does not exist over plain HTTP.
    notify(
      document.execCommand("copy") ? "Copied." : "Selected. Copy it from your browser's menu.",
    );
  },
  step({ parentElement: stepper, dataset }) {
    one("input", stepper).stepUp(Number(dataset.step));
    sayChanged(one("input", stepper));
  },
  tickAll({ dataset, parentElement }) {
    const boxes = dataset.tickAll
      ? all(`${dataset.tickAll} [name=characters]`)
      : all("[name=characters]", parentElement);
    const checked = boxes.some((box) => !box.checked);
    for (const box of boxes) setValue(box, checked);
  },
};

on("click", ({ target }) => {
  // A pop closes on a tap outside it, or on one of its choices.
  for (const pop of all(".pop[open]")) if (!one("summary", pop).contains(target)) close(pop);
  const control = target.closest("button, a");
  for (const name in control?.dataset) controls[name]?.(control);
});
