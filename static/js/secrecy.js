// A member's secrecy setting. Nothing here ever makes the menu less secret: only the member does.

import { last, one, serverValue, setValue, storage } from "./dom.js";
import { onUpdate } from "./live.js";
import { send, setAside, waitingFor, withdraw } from "./outbox.js";

const menu = one("[data-secrecy] select");
const url = one("[data-secrecy]")?.dataset.secrecy;
const levelOf = (value) => [...menu.options].findIndex((option) => option.value === value);
const failed = () => setAside().filter((change) => change.url === url);

function raise(level) {
  if (level > menu.selectedIndex) setValue(menu, menu.options[level].value);
  for (const change of [...waitingFor(url), ...failed()])
    if (change.level < level) withdraw(change);
}

// Someone who has chosen more secrecy since the first try must not roll with less.
export function atLeastAsSecret(values) {
  if (menu && menu.selectedIndex > levelOf(values.get("visibility")))
    values.set("visibility", menu.value);
  return values;
}

// What outlives the page can only add secrecy, or it could undo a later choice from elsewhere.
function save() {
  const level = menu.selectedIndex;
  const body = `visibility=${menu.value}`;
  const label = menu.selectedOptions[0].textContent;
  // Trying an earlier choice again would undo this one.
  failed().forEach(withdraw);
  if (level) send({ url, level, label, body: `${body}&at_least=on` });
  send({ url, level, label, body, forThisPage: true });
  storage.tell(url, level);
}

if (menu) {
  menu.addEventListener("change", save);
  addEventListener("storage", ({ key, newValue }) => key === url && raise(Number(newValue)));
  raise(last(waitingFor(url))?.level);
  // More secrecy that was chosen on another device holds here too, unless a choice here is newer.
  let saved = serverValue(menu);
  onUpdate(({ secrecy = saved }) => {
    if (secrecy !== saved && !waitingFor(url).length) raise(levelOf(secrecy));
    saved = secrecy;
  });
}
