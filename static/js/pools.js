// A pool's buttons. Taps show at once, and a run of them goes to the outbox as one change.

import { all, attempt, last, on, one, setText } from "./dom.js";
import { showDrafts } from "./drafts.js";
import { hooks, send, waitingFor, withdraw } from "./outbox.js";
import { dismiss } from "./page.js";

const RUN_MS = 900;

// While taps wait, a pool shows the number that they led to. Only the server reads what was typed.
const shownIn = ({ dataset }) => (last(waitingFor(dataset.move)) ?? { shows: dataset.balance }).shows ?? "…";

hooks.paint = () => {
  for (const pool of all(".pool")) {
    const value = String(pool.matches("[data-waiting]") ? shownIn(pool) : pool.dataset.balance);
    const [less, number, more] = all("button", pool);
    const focused = document.activeElement;
    setText(one("b", number), value);
    less.toggleAttribute("disabled", value === "0");
    more.toggleAttribute("disabled", value === pool.dataset.maximum);
    if (focused.disabled && pool.contains(focused)) number.focus({ preventScroll: true });
  }
};

function tap(pool, step) {
  const url = pool.dataset.move;
  // A run that has set out may have arrived, so it never changes.
  const latest = last(waitingFor(url));
  const run = latest?.amount && latest.isUnsent ? latest : { url, amount: 0 };
  const amount = run.amount + step;
  if (!amount) return withdraw(run);
  send({ ...run, amount, shows: Number(shownIn(pool)) + step, body: `amount=${amount}&clamp=on` }, { delay: RUN_MS });
}

function openEntry(pool) {
  one("#pool-entry form").dataset.move = pool.dataset.move;
  one("#pool-entry form").reset();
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

// The taps that a page of release 1.1 left waiting in this tab.
for (const { url, amount, key } of attempt(() => JSON.parse(sessionStorage.runs)) ?? []) {
  if (amount) send({ url, body: `amount=${amount}&key=${key}&clamp=on` });
}
attempt(() => sessionStorage.removeItem("runs"));
