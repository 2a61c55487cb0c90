// A member's secrecy setting. Nothing here ever makes the menu less secret: only the member does.

import { last, one, setValue, storage } from "./dom.js";
import { send, waitingFor } from "./outbox.js";

const menu = one("[data-secrecy] select");
const url = one("[data-secrecy]")?.dataset.secrecy;
const levelOf = (value) => [...menu.options].findIndex((option) => option.value === value);

function raise(level) {
  if (!(level > menu.selectedIndex)) return false;
  setValue(menu, menu.options[level].value);
  return true;
}

// Someone who has chosen more secrecy since the first try must not roll with less.
export function atLeastAsSecret(values) {
  if (menu.selectedIndex > levelOf(values.get("visibility"))) values.set("visibility", menu.value);
  return values;
}

// A choice of less secrecy does not outlive its page, or it could undo a later one from elsewhere.
function save() {
  const level = menu.selectedIndex;
  send({ url, level, body: `visibility=${menu.value}` }, { lasting: level > 0 });
  // Other tabs hear of this through the storage.
  storage.set(url, level);
  storage.remove(url);
}

if (menu) {
  menu.addEventListener("change", save);
  addEventListener("storage", ({ key, newValue }) => key === url && raise(Number(newValue)));
  raise(last(waitingFor(url))?.level);
  // A choice that release 1.1 could not save waits under the address.
  if (raise(storage.get(url))) save();
}
