// The helpers that every script shares: elements, fields, storage, and asking the server.

// The token goes in a header, where it is always the present one.
const FIELD = "[name]:not(button, [name=csrfmiddlewaretoken])";
// Whom this page was made for. It is empty for a visitor, and on the display.
export const user = document.body.dataset.user ?? "";

export const on = (name, handler, options) => document.addEventListener(name, handler, options);
export const one = (selector, scope = document) => scope.querySelector(selector);
export const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
export const last = (list) => list[list.length - 1];
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const parse = (html) => make("template", { innerHTML: html }).content;
export const fromTemplate = (id) => one(`template#${id}`).content.firstElementChild.cloneNode(true);
// crypto.randomUUID does not exist over plain HTTP.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
// A note on this page's place in the browser's history, which outlasts a reload.
export const remember = (note) => history.replaceState({ ...history.state, ...note }, "");

// Writing the same text again would have a screen reader repeat it.
export const setText = (element, text) => element.textContent === text || Object.assign(element, { textContent: text });

// The value of a checkbox or a radio button is whether it is ticked.
const isTick = (field) => field.type === "checkbox" || field.type === "radio";
export const currentValue = (field) => (isTick(field) ? field.checked : field.value);
export const isChanged = (field) => currentValue(field) !== serverValue(field);
export const fieldsOf = (form) => [...form.elements].filter((field) => field.matches(FIELD));

export function serverValue(field) {
  if (field.options) return (one("[selected]", field) ?? field.options[0])?.value ?? "";
  return isTick(field) ? field.defaultChecked : field.defaultValue;
}

// Changes a field as the user would, so that whatever listens to it hears.
export const sayChanged = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));
export function setValue(field, value) {
  if (currentValue(field) === value) return;
  field[isTick(field) ? "checked" : "value"] = value;
  sayChanged(field);
}

// What a form or control would send, with its button and whatever its `data-include` selects.
export function valuesOf(source, button) {
  const sources = [...new Set([source, button, ...all(source.dataset.include || null)])];
  const fields = sources.flatMap((part) => (part?.elements ? fieldsOf(part) : part));
  const sent = fields.filter((field) => field?.name && (field.checked || !isTick(field)));
  return new URLSearchParams(sent.map(({ name, value }) => [name, value]));
}

export function attempt(action) {
  try {
    return action();
  } catch {}
}

// Storage that may be full or refused. What it does not take is kept while this page lasts.
export const unstored = new Map();
export const storage = {
  get: (name) => attempt(() => JSON.parse(unstored.get(name) ?? localStorage.getItem(name))),
  names: () => [...unstored.keys(), ...(attempt(() => Object.keys(localStorage)) ?? [])],
  set(name, value) {
    unstored.set(name, JSON.stringify(value));
    attempt(() => localStorage.setItem(name, unstored.get(name)) ?? unstored.delete(name));
  },
  // Other tabs hear the value, and nothing is kept.
  tell: (name, value) => storage.set(name, value) ?? storage.remove(name),
  remove(name) {
    unstored.delete(name);
    attempt(() => localStorage.removeItem(name));
  },
};

export const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1] ?? "";
// It is read each time, since signing in from another tab changes it.
export const csrfToken = () => cookie("csrftoken");

export function setCookie(name, value, days, path = "/") {
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore does not exist over plain HTTP.
  document.cookie = `${name}=${value}; path=${path}; max-age=${days * 86400}; samesite=lax`;
}

// Gives Fivefold's own reply, or null. A proxy's or a hotel's page says nothing of what happened.
export async function request(url, { body, headers, keepalive, timeout = 15000 } = {}) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), timeout);
  const ours = { "HX-Request": "true", "X-CSRFToken": csrfToken(), "Fivefold-User": user, ...headers };
  const options = { method: body ? "POST" : "GET", headers: ours, signal: giveUp.signal, body, keepalive };
  const reply = await fetch(url, options).catch(() => null);
  const text = reply?.headers.has("Fivefold") ? await reply.text().catch(() => null) : null;
  clearTimeout(timer);
  return text === null ? null : { ok: reply.ok, status: reply.status, headers: reply.headers, text };
}
