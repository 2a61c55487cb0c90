// The helpers that every script shares: elements, fields, storage and cookies.

// Whom this page was made for. It is empty for a visitor, and on the display.
export const user = document.querySelector("[data-user]")?.dataset.user ?? "";

export const on = (name, handler, options) => document.addEventListener(name, handler, options);
export const one = (selector, scope = document) => scope.querySelector(selector);
export const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
export const last = (list) => list[list.length - 1];
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const fromTemplate = (id) => one(`template#${id}`).content.firstElementChild.cloneNode(true);
// crypto.randomUUID does not exist over plain HTTP.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
// A note on this page's place in the browser's history, which outlasts a reload.
export const remember = (note) => history.replaceState({ ...history.state, ...note }, "");

// Resolves once the browser has drawn what the page now holds. An observer first reports after that.
export function painted() {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(() => {
      observer.disconnect();
      resolve();
    });
    observer.observe(document.body);
  });
}

// Writing the same text again would have a screen reader repeat it.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// The value of a checkbox or a radio button is whether it is ticked.
const isTick = (field) => field.type === "checkbox" || field.type === "radio";
export const currentValue = (field) => (isTick(field) ? field.checked : field.value);
export const isChanged = (field) => currentValue(field) !== serverValue(field);

export function serverValue(field) {
  if (field.options) return (one("[selected]", field) ?? field.options[0])?.value ?? "";
  return isTick(field) ? field.defaultChecked : field.defaultValue;
}

export const sayChanged = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

// Changes a field as the user would, so that whatever listens to it hears.
export function setValue(field, value) {
  if (currentValue(field) === value) return;
  field[isTick(field) ? "checked" : "value"] = value;
  sayChanged(field);
}

// The browser's storage may be full or refused. What it does not take is kept while this page lasts.
export const unstored = new Map();

function unlessRefused(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const storage = {
  get: (name) => unlessRefused(() => JSON.parse(unstored.get(name) ?? localStorage.getItem(name))),
  names: () => [...unstored.keys(), ...(unlessRefused(() => Object.keys(localStorage)) ?? [])],
  set(name, value) {
    unstored.set(name, JSON.stringify(value));
    unlessRefused(() => {
      localStorage.setItem(name, unstored.get(name));
      unstored.delete(name);
    });
  },
  remove(name) {
    unstored.delete(name);
    unlessRefused(() => localStorage.removeItem(name));
  },
  // Other tabs hear the value, and nothing is kept.
  tell(name, value) {
    storage.set(name, value);
    storage.remove(name);
  },
};

// The names of a user's drafts and waiting changes. See drafts.js and outbox.js.
export function unsavedWorkOf(someone) {
  const starts = [`typed ${someone} `, `draft ${someone.split("-")[0]} `, `outbox ${someone} `];
  return storage.names().filter((name) => starts.some((start) => name.startsWith(start)));
}

export const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1] ?? "";
// It is read each time, since signing in from another tab changes it.
export const csrfToken = () => cookie("csrftoken");

export function setCookie(name, value, days, path = "/") {
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore does not exist over plain HTTP.
  document.cookie = `${name}=${value}; path=${path}; max-age=${days * 86400}; samesite=lax`;
}
