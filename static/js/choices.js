// What is chosen for the next roll, on a sheet or the GM's screen. Keeps the roll buttons and the
// words on Adjust true to it.

import { all, on, one, setCookie, setText, setValue } from "./dom.js";
import { choices, onUpdate } from "./live.js";
import { controls } from "./page.js";
import { refresh } from "./requests.js";
// A roll that lands puts its choices back, which must happen before the buttons are drawn.
import "./rolling.js";

// Where the sheet gives the target, the server has sent every figure that a button can show.
const table = JSON.parse(one("#figures")?.textContent ?? "null");
// The choices that the server last worked the page out from.
let figuredFor = choices();

// The field of the request that the next roll answers, if it answers one.
function armedRequest() {
  const request = one(".rolling [name=request]:is([type=hidden], :checked)");
  const isPutOff = one(`[name=put_off][value="${request?.value}"]:checked`);
  return request?.value && !isPutOff && !one("[name=against]:checked") ? request : null;
}

// Defend stands for the box after it, which makes the next roll a defence against that hit.
controls.defend = ({ nextElementSibling: chosen }) => {
  for (const box of all("[name=against]")) setValue(box, box === chosen && !box.checked);
};

function showDefence() {
  for (const button of all("[data-defend]")) {
    const { checked } = button.nextElementSibling;
    button.setAttribute("aria-pressed", checked);
    button.closest(".hit-waits").classList.toggle("defending", checked);
  }
}

function fillInFigures() {
  const parts = [
    armedRequest()?.dataset.modifier ?? one("#id_modifier").value,
    ...all(".rolling [name=tag]:checked").map((chip) => chip.dataset.modifier),
  ];
  const shift = parts.reduce((sum, part) => sum + Math.round(Number(part)), 0);
  const skill = one(".rolling [name=skill]:checked")?.dataset.value ?? 0;
  for (const button of all(".roll-buttons :is(.standard, .unskilled)")) {
    const choice = button.dataset.value ? `${button.dataset.value}+${skill}` : "unskilled";
    const step = table.ladder.indexOf(table.targets[choice]) + shift;
    const figures = table.figures[Math.min(Math.max(step, 0), table.ladder.length - 1)];
    for (const [place, part] of all(".odds > *", button).entries()) setText(part, figures[place]);
  }
}

// The template gives the words, with # for a number.
function sayWhatIsAdjusted() {
  const words = one("#adjusted").dataset;
  const secrecy = one("#id_visibility").value;
  // A request brings its own steps and label, and a blind roll uses the server's dice.
  const isAsked = Boolean(armedRequest());
  const modifier = isAsked ? 0 : Number(one("#id_modifier").value);
  const difficulty = one("#id_difficulty")?.value;
  const said = [
    modifier && words[modifier > 0 ? "up" : "down"].replace("#", Math.abs(modifier)),
    difficulty && words.difficulty?.replace("#", difficulty),
    !isAsked && one("#id_label").value.trim() && words.label,
    words[secrecy],
    one("#id_real_dice:checked") && secrecy !== "blind" && words.realDice,
  ].filter(Boolean);
  setText(one("#adjusted"), said.join(", "));
  one("#adjusted").previousElementSibling.classList.toggle("sr", said.length > 0);
  one("main").classList.toggle("in-secret", secrecy !== "public");
}

function showChoices() {
  if (table) fillInFigures();
  sayWhatIsAdjusted();
  showDefence();
  const isStale = choices() !== figuredFor;
  one(".rolling")?.classList.toggle("stale", isStale && !table);
  if (isStale) refresh();
}

function keepPutOff() {
  const ids = all("[name=put_off]:checked").map((box) => box.value);
  setCookie("put_off", ids.join("-"), 30, location.pathname);
  // The address may name a request to answer, which a reload would then arm again.
  history.replaceState(history.state, "", location.pathname);
}

function noteInput({ target }) {
  if (target.name === "put_off") keepPutOff();
  if (target.matches(".chip [name=skill]:checked")) {
    for (const other of all(".chip [name=skill]")) setValue(other, other === target);
  }
  showChoices();
}

// A sheet that its viewer cannot roll has no choices.
if (one("#adjusted")) {
  on("input", noteInput);
  onUpdate((update) => {
    if (!update.source) return;
    if (update.isFetched) figuredFor = update.choices;
    showChoices();
  });
  showChoices();
}

// A waiting request floats at the foot of the screen while the tray is out of sight.
if (one("#terms")) {
  const watcher = new IntersectionObserver(([tray]) =>
    one("#waiting-requests")?.classList.toggle("in-the-tray", tray.isIntersecting),
  );
  watcher.observe(one("#terms").parentElement);
}
