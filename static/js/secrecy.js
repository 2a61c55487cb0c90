// A member has one secrecy setting. Every menu for it follows, on this page and in other tabs.

const tabs = new BroadcastChannel(document.querySelector("#feed").dataset.socket);

function follow(secrecy) {
  for (const menu of document.querySelectorAll("[data-secrecy] select")) {
    if (menu.value === secrecy) continue;
    menu.value = secrecy;
    menu.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

document.addEventListener("change", ({ target }) => {
  if (!target.closest("[data-secrecy]")) return;
  follow(target.value);
  tabs.postMessage(target.value);
});

tabs.onmessage = ({ data }) => follow(data);
