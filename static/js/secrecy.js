// A member has one secrecy setting, and every menu for it follows.

const menus = [...document.querySelectorAll("[data-secrecy] select")];
const tabs = new BroadcastChannel(document.querySelector("#feed").dataset.socket);

function choose(menu, index) {
  menu.selectedIndex = index;
  menu.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("change", ({ target }) => {
  if (!menus.includes(target)) return;
  for (const menu of menus) if (menu !== target) choose(menu, target.selectedIndex);
  tabs.postMessage(target.selectedIndex);
});

// Another tab only ever raises it, since nobody is watching this one change.
tabs.onmessage = ({ data: index }) => {
  for (const menu of menus) if (index > menu.selectedIndex) choose(menu, index);
};
