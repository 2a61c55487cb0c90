// Adds, moves and removes rows. The server reads them in the order of their numbers.

function renumber(list) {
  const prefix = list.dataset.list;
  const rows = [...list.querySelector("ol").children];
  const number = new RegExp(`${prefix}-(\\d+|__prefix__)`, "g");
  rows.forEach((row, index) => {
    for (const element of row.querySelectorAll("*")) {
      for (const name of ["name", "id", "for", "aria-describedby"]) {
        const value = element.getAttribute(name);
        if (value) element.setAttribute(name, value.replace(number, `${prefix}-${index}`));
      }
    }
  });
  list.querySelector("[name$=TOTAL_FORMS]").value = rows.length;
}

const moves = {
  add(list) {
    list.querySelector("ol").append(list.querySelector("template").content.cloneNode(true));
    list.querySelector("li:last-child .name input").focus();
  },
  // The neighbour moves, so that the button keeps its focus.
  up: (list, row) => row.previousElementSibling && row.after(row.previousElementSibling),
  down: (list, row) => row.nextElementSibling && row.before(row.nextElementSibling),
  remove(list, row) {
    row.remove();
    list.querySelector("[data-row=add]").focus();
  },
};

document.addEventListener("click", ({ target }) => {
  const move = moves[target.dataset.row];
  if (!move) return;
  const list = target.closest("[data-list]");
  move(list, target.closest("li"));
  renumber(list);
  list.querySelector("[name$=TOTAL_FORMS]").dispatchEvent(new Event("input", { bubbles: true }));
});

// Enter moves to the next field. It would otherwise save a sheet that has only a name.
document.addEventListener("keydown", (event) => {
  const { target: field } = event;
  if (event.key !== "Enter" || event.isComposing || !field.matches("[data-draft-page] input")) return;
  event.preventDefault();
  const stops = [...field.form.querySelectorAll("input, select, textarea, [type=submit]")];
  const later = stops.slice(stops.indexOf(field) + 1);
  later.find((stop) => stop.type !== "hidden" && !stop.closest("details:not([open])"))?.focus();
});

document.querySelector("[aria-invalid]")?.focus();
