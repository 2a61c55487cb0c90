// A pool's buttons. Taps show at once, and a run of them goes to the outbox as one change.

import { all, last, on, one, setText } from "./dom.js";
import { showDrafts } from "./drafts.js";
import { send, waitingFor, withdraw } from "./outbox.js";
import { dismiss } from "./page.js";

const RUN_MS = 900;

// While taps wait, a pool shows the number that they led to. Only the server reads what was typed.
function shownIn({ dataset }) {
  const latest = last(waitingFor(dataset.pool));
  return latest ? (latest.shows ?? "…") : dataset.balance;
}

on("outbox:shown", () => {
  for (const pool of all(".pool")) {
    const value = String(pool.matches("[data-waiting]") ? shownIn(pool) : pool.dataset.balance);
    const [less, number, more] = all("button", pool);
    const focused = document.activeElement;
    setText(one("b", number), value);
    less.toggleAttribute("disabled", value === "0");
    more.toggleAttribute("disabled", value === pool.dataset.maximum);
    if (focused.disabled && pool.contains(focused)) number.focus({ preventScroll: true });
  }
});

function tap(pool, step) {
  const url = pool.dataset.pool;
  // A run that has set out may have arrived, so it never changes.
  const latest = last(waitingFor(url));
  const run =
    latest?.amount && latest.isUnsent ? latest : { url, amount: 0, label: pool.dataset.name };
  const amount = run.amount + step;
  if (!amount) return withdraw(run);
  send(
    { ...run, amount, shows: Number(shownIn(pool)) + step, body: `amount=${amount}&clamp=on` },
    RUN_MS,
  );
}

function openEntry(pool) {
  const form = one("#pool-entry form");
  form.setAttribute("hx-post", pool.dataset.pool);
  htmx.process(form);
  form.reset();
  one("#pool-title").textContent = `${pool.dataset.name}: ${shownIn(pool)}`;
  dismiss();
  showDrafts();
  one("#pool-entry").showModal();
}

on("click", ({ target }) => {
  const button = target.closest(".pool button");
  if (button?.value) tap(button.closest(".pool"), Number(button.value));
  else if (button) openEntry(button.closest(".pool"));
});
