// The GM's screen: the choices for the next roll, the ticks on rows, and who can buy a success.

import { all, isChanged, last, on, one, setText, setValue } from "./dom.js";
import { endDraft } from "./drafts.js";
import { onUpdate } from "./live.js";
import { controls } from "./page.js";
import { refresh } from "./requests.js";

// The choices are cleared as a roll sets out, since the next row may be tapped before it lands.
// A roll that is refused gives them back.
on("roll:sent", ({ target: form, detail: { used } }) => {
  if (form.matches(".rolls")) return endDraft(location.pathname, used);
  const chips = all(form.getAttribute("hx-include")).filter(({ name }) => name === "tag");
  for (const chip of chips) setValue(chip, chip.defaultChecked);
});
on("roll:refused", ({ target: form, detail: { used } }) => {
  if (!form.matches(".rolls")) return;
  for (const field of all("#next-roll :is([type=text], [type=number])")) {
    if (!isChanged(field) && used.has(field.name)) setValue(field, used.get(field.name));
  }
});

// In Dicex a modifier changes which dice the pad asks for.
on(
  "input",
  ({ target }) => target.matches("#search, #id_modifier, [name=tag], [name=request]") && refresh(),
);

// Up and Down lead from a Trait to the one in the same place on the next row.
on("keydown", (event) => {
  const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!way || !event.target.matches(".rolls button")) return;
  const rows = all(".rolls")
    .map((form) => all("[type=submit]", form))
    .filter((buttons) => buttons.length);
  const at = rows.findIndex((buttons) => buttons.includes(event.target));
  const beside = rows[at + way] ?? [];
  (beside[rows[at].indexOf(event.target)] ?? last(beside))?.focus();
  event.preventDefault();
});

controls.tickDown = () => {
  for (const row of all(".row"))
    setValue(one("[name=characters]", row), row.matches("#stage-rows .down"));
};

on("click", ({ target, detail: clicks }) => {
  // With a mouse, a tool is ready to be typed in as it opens, and again after Everyone. The event
  // cannot tell, since some versions of iOS report a tap as a mouse.
  const tool = target.closest("summary, [data-tick-all]")?.closest(".tools .pop");
  if (!tool || !clicks || !matchMedia("(pointer: fine)").matches) return;
  setTimeout(() => tool.open && one("[type=text][required]", tool)?.focus({ preventScroll: true }));
});

// A card does not change when its offer lapses. So the rows say who can buy, and the cards repeat it.
function repeatOffers() {
  for (const mark of all("[data-for-roll] .can-buy")) {
    const cost = one(`[data-offer-on="${mark.closest("[data-for-roll]").dataset.forRoll}"]`)
      ?.dataset.cost;
    setText(mark, cost ? `can buy for ${cost}` : "");
  }
}
onUpdate(repeatOffers);
repeatOffers();
