// The sheet's roll form: keeps the buttons and the tray true to what is chosen.

import { all, one, setCookie, setText } from "./dom.js";
import { choices, onUpdate } from "./live.js";
import { controls } from "./page.js";
import { refresh } from "./requests.js";
// A roll that lands puts its choices back, which must happen before the buttons are drawn.
import "./rolling.js";

const form = one("#rolling");
// Where the sheet gives the target, the server has sent every figure that a button can show.
const table = JSON.parse(one("#figures")?.textContent ?? "null");
// The choices that the server last worked the page out from.
let figuredFor = choices();

function fillInFigures() {
  const { request, modifier } = form.elements;
  const isAsked = request.value && !one(`[name=put_off][value="${request.value}"]:checked`);
  const parts = [
    isAsked ? request.dataset.modifier : modifier.value,
    ...all("[name=tag]:checked").map((chip) => chip.dataset.modifier),
  ];
  const column = parts.reduce((sum, part) => sum + Math.round(Number(part)), -table.lowest);
  const skill = one("[name=skill]:checked")?.dataset.value ?? 0;
  for (const button of all(".roll-buttons :is(.standard, .unskilled)")) {
    const targets =
      table.targets[button.dataset.value ? `${button.dataset.value}+${skill}` : "unskilled"];
    const figures = table.figures[targets[Math.min(Math.max(column, 0), targets.length - 1)]];
    for (const [place, part] of all(".odds > *", button).entries()) setText(part, figures[place]);
  }
}

// The tray gives up its ladder rather than cover a roll button. It tries its full size again only
// when it has more room, since each try lays the page out once more. What there is no room for of a
// lesson hangs below the screen's edge.
function fitTray() {
  const tray = one(".tray", form);
  const room = Math.round(
    innerHeight - one(".roll-buttons", form).getBoundingClientRect().bottom - scrollY,
  );
  if (room - tray.firstElementChild.offsetHeight > tray.hadRoom) tray.classList.remove("compact");
  tray.hadRoom = room - tray.firstElementChild.offsetHeight;
  const lesson = one("#lesson")?.offsetHeight ?? 0;
  tray.style.maxHeight = lesson ? `${innerHeight * 0.6 + lesson}px` : "";
  // In a scene, the target below the buttons also counts for more than the ladder.
  const target = one("#heading .acted") && one("#rolling > #target");
  if (tray.offsetHeight - lesson > room - (target?.offsetHeight ?? 0))
    tray.classList.add("compact");
  tray.style.bottom = lesson ? `${Math.max(-lesson, Math.min(room - tray.offsetHeight, 0))}px` : "";
}

controls.describe = (button) =>
  button.setAttribute("aria-pressed", one(".sheet").classList.toggle("described"));

function showChoices() {
  if (one("#skill-none") && !one("[name=skill]:checked")) one("#skill-none").checked = true;
  if (table) fillInFigures();
  setText(one(".secrecy"), one(".secrecy").dataset[form.elements.visibility.value] ?? "");
  const isStale = choices() !== figuredFor;
  form.classList.toggle("stale", isStale && !table);
  if (isStale) refresh();
}

function noteInput({ target: { name } }) {
  if (name === "put_off") {
    const ids = all("[name=put_off]:checked").map((box) => box.value);
    setCookie("put_off", ids.join("-"), 30, location.pathname);
    // The address may name a request to answer, which a reload would then arm again.
    history.replaceState(history.state, "", location.pathname);
  }
  if (name !== "label") showChoices();
  if (name === "visibility") fitTray();
}

if (form) {
  form.addEventListener("input", noteInput);
  onUpdate((update) => {
    if (!update.source) return;
    if (update.isFetched) figuredFor = update.choices;
    showChoices();
    fitTray();
  });
  addEventListener("resize", fitTray);
  // A waiting request floats at the foot of the screen while the tray is out of sight.
  const watcher = new IntersectionObserver(([tray]) =>
    one("#waiting-requests")?.classList.toggle("in-the-tray", tray.isIntersecting),
  );
  watcher.observe(one("#terms").parentElement);
  showChoices();
  fitTray();
}
