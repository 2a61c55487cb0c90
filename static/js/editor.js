// Adds, moves and removes rows. The server reads them in the order of their numbers.

import { all, on, one, sayChanged } from "./dom.js";
import { controls } from "./page.js";

function renumber(list) {
  const prefix = list.dataset.list;
  const number = new RegExp(`${prefix}-(\\d+|__prefix__)`, "g");
  for (const [index, row] of all("ol > li", list).entries()) {
    for (const attribute of all("*", row).flatMap((element) => [...element.attributes])) {
      if (!["name", "id", "for", "aria-describedby"].includes(attribute.name)) continue;
      attribute.value = attribute.value.replace(number, `${prefix}-${index}`);
    }
    for (const radio of all("[type=radio]", row)) radio.value = `${prefix}-${index}`;
  }
  one("[name$=TOTAL_FORMS]", list).value = all("ol > li", list).length;
}

const moves = {
  add(list) {
    one("ol", list).append(one("template", list).content.cloneNode(true));
    one("li:last-child .name input", list).focus();
  },
  // The neighbour moves, so that the button keeps its focus.
  up: (_, row) => row.previousElementSibling && row.after(row.previousElementSibling),
  down: (_, row) => row.nextElementSibling && row.before(row.nextElementSibling),
  remove(list, row) {
    row.remove();
    one("[data-row=add]", list).focus();
  },
};

controls.row = (button) => {
  const list = button.closest("[data-list]");
  moves[button.dataset.row](list, button.closest("li"));
  renumber(list);
  sayChanged(one("[name$=TOTAL_FORMS]", list));
};

// Enter moves to the next field. It would otherwise save a sheet that has only a name.
on("keydown", (event) => {
  const { target: field } = event;
  if (event.key !== "Enter" || event.isComposing || !field.matches("[data-draft-page] input")) return;
  event.preventDefault();
  const stops = all("input, select, textarea, [type=submit]", field.form);
  const later = stops.slice(stops.indexOf(field) + 1);
  later.find((stop) => stop.type !== "hidden" && !stop.closest("details:not([open])"))?.focus();
});

one("[aria-invalid]")?.focus();
