// All typed text that is not saved yet, kept in this browser by user, object and field. Saving or
// Cancel ends a draft, and nothing else does. A form asks for this with one of two attributes.

import { all, cookie, currentValue, fieldsOf, fromTemplate, isChanged, on, one, parse, request } from "./dom.js";
import { serverValue, setCookie, setText, setValue, storage, unstored, user, valuesOf } from "./dom.js";
import { controls } from "./page.js";
import { isSending } from "./taps.js";

const RETRY_MS = 2000;

// The object is the address that the form is sent to. A whole page's draft is named as in release 1.1.
const nameFor = (url) => `typed ${user} ${url}`;
const nameForPage = (path) => `draft ${user.split("-")[0]} ${path.replaceAll("/", ".")}`;
const urlOf = (form) => form.dataset.move ?? form.dataset.roll ?? location.pathname;

// `data-draft` is for a form that stays on its page, and may list the fields to keep. Each is stored
// as what was `typed`, and the server's value that the typing started `from`.
const read = (url) => storage.get(nameFor(url)) ?? {};
const idOf = (field) => (field.type === "checkbox" ? `${field.name} ${field.value}` : field.name);
const isListed = (field, names) => names?.split(" ").includes(field.name);
// A field that saves itself, such as the secrecy menu, is no part of the form that it stands in.
const ownFields = (form) => fieldsOf(form).filter((field) => !field.matches("[type=hidden], [data-move], [data-secrecy] *"));
// Fields that only make sense together, such as a split's shares, give one `data-saved` for all.
const savedValue = (field) => field.form.dataset.saved ?? serverValue(field);
const putBack = (field) => setValue(field, serverValue(field));
const write = (url, draft) => (Object.keys(draft).length ? storage.set(nameFor(url), draft) : storage.remove(nameFor(url)));

function keep(field, from) {
  const draft = read(urlOf(field.form));
  draft[idOf(field)] = { typed: currentValue(field), from: from ?? draft[idOf(field)]?.from ?? savedValue(field) };
  if (!isChanged(field)) delete draft[idOf(field)];
  write(urlOf(field.form), draft);
}

const draftedIn = (form, draft) => ownFields(form).filter((field) => idOf(field) in draft);
const clashesIn = (form, draft = read(urlOf(form))) =>
  draftedIn(form, draft).filter((field) => isChanged(field) && draft[idOf(field)].from !== savedValue(field));

// Puts drafts into their forms. Where the server's value has moved on, the user sees both, and chooses.
export function showDrafts() {
  for (const opener of all("[data-edit]")) opener.classList.toggle("has-draft", Boolean(storage.get(nameFor(opener.dataset.edit))));
  for (const form of all("form[data-draft]")) {
    const draft = read(urlOf(form));
    for (const field of draftedIn(form, draft)) if (!isChanged(field)) setValue(field, draft[idOf(field)].typed);
    const saved = clashesIn(form, draft).map((field) => `${field.labels[0]?.textContent}: ${serverValue(field)}`);
    const note = one(".clash", form) ?? (saved.length && form.insertBefore(fromTemplate("clash"), form.firstChild));
    if (saved.length) setText(one(".prose", note), form.dataset.saved ?? saved.join("\n"));
    else if (note) note.remove();
  }
}

controls.choose = ({ form, value }) => {
  const fields = clashesIn(form);
  fields.forEach(value === "mine" ? (field) => keep(field, savedValue(field)) : putBack);
  fields[0]?.focus();
  showDrafts();
};

// The server has taken these values. Whatever has been typed since is still a draft, and the fields
// that a form lists in `data-keeps` stay filled in for its next use.
export function endDraft(url, sent) {
  const wasSent = ([name, option], value) => value === (option ? sent.getAll(name).includes(option) : sent.get(name));
  write(url, Object.fromEntries(Object.entries(read(url)).filter(([id, { typed }]) => !wasSent(id.split(" "), typed))));
  const form = all("form:is([data-move], [data-roll], [data-draft])").find((form) => urlOf(form) === url);
  const fields = form ? ownFields(form).filter((field) => !isListed(field, form.dataset.keeps)) : [];
  const shown = (field) => (field.type === "radio" ? form.elements[field.name].value : currentValue(field));
  fields.filter((field) => wasSent(idOf(field).split(" "), shown(field))).forEach(putBack);
}

// `data-draft-page` is for a form that leads to another page. Its rows come and go, so it is stored
// whole, and the server fills it in again, along with what has changed meanwhile.
const page = one("[data-draft-page]");
const pageName = nameForPage(location.pathname);

async function bringBack(fields) {
  one("#draft").hidden = false;
  page.hidden = true;
  // What the address chooses, such as "Add an NPC", counts for more than an older choice.
  const body = new URLSearchParams([...fields, ...new URLSearchParams(location.search), ["draft", ""]]);
  const reply = await request(location.href, { body, headers: { "HX-Request": "false" } });
  if (!reply?.ok) return setTimeout(bringBack, RETRY_MS, fields);
  page.replaceChildren(...one("[data-draft-page]", parse(reply.text)).childNodes);
  page.hidden = false;
  htmx.process(page);
}

// Typing also keeps what stayed filled in from the form's last use, such as a request's secrecy.
on("input", ({ isTrusted, target, target: { form } }) => {
  const names = form?.dataset.draft;
  const kept = names === undefined ? [] : ownFields(form).filter((field) => !names || isListed(field, names));
  if (kept.includes(target)) for (const field of kept) if (field === target || (isTrusted && isChanged(field))) keep(field);
  if (page && form === page) storage.set(pageName, [...valuesOf(page)]);
});

// A correction of a paste comes back as a new field.
on("htmx:oobAfterSwap", () => page && storage.set(pageName, [...valuesOf(page)]));

controls.cancel = ({ form }) => {
  if (form) ownFields(form).forEach(putBack);
  storage.remove(form ? nameFor(urlOf(form)) : pageName);
  showDrafts();
};

// A draft that another tab has ended ends here too.
addEventListener("storage", ({ key, oldValue }) => {
  const form = all("form[data-draft]").find((form) => nameFor(urlOf(form)) === key);
  const isOver = (field) => !(idOf(field) in read(urlOf(form)) || isListed(field, form.dataset.keeps));
  if (form) draftedIn(form, JSON.parse(oldValue) ?? {}).filter(isOver).forEach(putBack);
});
addEventListener("beforeunload", (event) => page && unstored.has(pageName) && !isSending() && event.preventDefault());
on("DOMContentLoaded", showDrafts);
// The server names a form that it has just saved, on the way to the next page.
storage.remove(nameForPage(cookie("fivefold_saved")));
if (user) setCookie("fivefold_saved", "", 0);
// A form that has come back refused holds newer typing than any draft.
if (page && storage.get(pageName) && !one("#draft[data-posted]")) bringBack(storage.get(pageName));
