// The GM's screen: choosing a character for the panel, selecting several, and who can buy a success.

import { all, isChanged, on, one, setText, setValue } from "./dom.js";
import { endDraft } from "./drafts.js";
import { onUpdate } from "./live.js";
import { controls } from "./page.js";

const desk = one("#desk");
const chosen = one("#chosen");
const takesTheChoices = (form) => form.matches(".rolls, .rolling");

// The choices are cleared as a roll sets out, since the next row may be tapped before it lands.
// A roll that is refused gives them back.
on("roll:sent", ({ target: form, detail: { used } }) => {
  if (takesTheChoices(form)) endDraft(location.pathname, used);
  const shown = used.getAll("tag_shown");
  for (const chip of all("#panel [name=tag]")) {
    if (shown.includes(chip.value)) setValue(chip, chip.defaultChecked);
  }
});
on("roll:refused", ({ target: form, detail: { used } }) => {
  if (!takesTheChoices(form)) return;
  for (const field of all("#next-roll :is([type=text], [type=number])")) {
    if (!isChanged(field) && used.has(field.name)) setValue(field, used.get(field.name));
  }
});

// Until the chosen character's panel has come, the last one is hidden, or it would take their roll.
function showChosen() {
  const { shown, row: inThePanel } = one("#panel > section").dataset;
  const isUpToDate = shown === chosen.value;
  one("#panel").setAttribute("aria-busy", !isUpToDate);
  for (const name of all("[data-shows]")) {
    const isChosen = name.dataset.shows === (isUpToDate ? inThePanel : chosen.value);
    name.setAttribute("aria-current", isChosen);
    name.parentElement.classList.toggle("chosen", isChosen);
  }
}

controls.shows = ({ dataset, parentElement: row }) => {
  const tick = one("[name=characters]", row);
  if (desk.matches(".selecting")) return setValue(tick, !tick.checked);
  setValue(chosen, dataset.shows);
  // The address keeps the choice over a reload.
  history.replaceState(history.state, "", `?chosen=${chosen.value}`);
  showChosen();
  // A narrow screen has the panel in the roster's place.
  desk.classList.add("in-the-panel");
  if (!row.offsetParent) scrollTo(0, 0);
  one("#panel").focus({ preventScroll: true });
};

controls.leavePanel = () => {
  desk.classList.remove("in-the-panel");
  one(".chosen [data-shows]")?.focus();
};

// Escape leads from the panel back to its row. Up and Down lead to the same control on the next row.
on("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape" && target.closest("#panel")) controls.leavePanel();
  const way = { ArrowUp: -1, ArrowDown: 1 }[key];
  const column = [".who", ".acted", ".aiming button", ".rolls button"].find((kind) =>
    target.matches(`#cast ${kind}`),
  );
  if (!way || !column) return;
  const inSight = all(`#cast ${column}`).filter((one) => one.type && one.offsetParent);
  inSight[inSight.indexOf(target) + way]?.focus();
  event.preventDefault();
});

// Ticks exist only while selecting, and end with the action, so none is left over for a later one.
function setSelecting(isOn) {
  desk.classList.toggle("selecting", isOn);
  for (const tick of all("#cast [name=characters]")) setValue(tick, false);
}

controls.selectSeveral = () => {
  setSelecting(!desk.matches(".selecting"));
  one(desk.matches(".selecting") ? "#cast [name=characters]" : "#select-several")?.focus({
    preventScroll: true,
  });
};

controls.tickDown = () => {
  for (const row of all(".row"))
    setValue(one("[name=characters]", row), row.matches("#stage-rows .down"));
};

on("submit", ({ target }) => target.matches("[data-for-selected]") && setSelecting(false));

on("click", ({ target, detail: clicks }) => {
  // With a mouse, a tool is ready to be typed in as it opens, and again after Everyone. The event
  // cannot tell, since some versions of iOS report a tap as a mouse.
  if (!clicks || !target.closest("[data-opens], dialog [data-tick-all]")) return;
  if (!matchMedia("(pointer: fine)").matches) return;
  setTimeout(() => one("dialog[open]:not(#editor) [type=text][required]")?.focus());
});

// A card does not change when its offer lapses. So the rows say who can buy, and the cards repeat it.
function repeatOffers() {
  for (const mark of all("[data-for-roll] .can-buy")) {
    const cost = one(`[data-offer-on="${mark.closest("[data-for-roll]").dataset.forRoll}"]`)
      ?.dataset.cost;
    setText(mark, cost ? `can buy for ${cost}` : "");
  }
}

function show() {
  showChosen();
  repeatOffers();
}
onUpdate(show);
show();
