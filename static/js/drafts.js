// All typed text that is not saved yet, kept in this browser by user, object and field. Saving, Cancel
// or signing out ends a draft. A form asks for this with one of two attributes.

import {
  all,
  cookie,
  currentValue,
  fromTemplate,
  isChanged,
  on,
  one,
  serverValue,
  setCookie,
  setText,
  setValue,
  storage,
  unsavedWorkOf,
  unstored,
  user,
} from "./dom.js";
import { controls } from "./page.js";
import { ajax } from "./requests.js";
import { isSending } from "./taps.js";

const RETRY_MS = 2000;

// The object is the address that the form is sent to. These names are stored, and must not change.
const nameFor = (url) => `typed ${user} ${url}`;
const nameForPage = (path) => `draft ${user.split("-")[0]} ${path.replaceAll("/", ".")}`;
const urlOf = (form) => form.getAttribute("hx-post") ?? location.pathname;

// `data-draft` is for a form that stays on its page, and may list the fields to keep. Each is stored
// as what was `typed`, and the server's value that the typing started `from`, and any values that
// have been `sent` since.
const read = (url) => storage.get(nameFor(url)) ?? {};
const idOf = (field) => (field.type === "checkbox" ? `${field.name} ${field.value}` : field.name);
const isListed = (field, names) => names?.split(" ").includes(field.name);
// A field that saves itself, such as the secrecy menu, is no part of the form that it stands in.
const ownFields = (form) =>
  [...form.elements].filter((field) =>
    field.matches("[name]:not(button, [type=hidden], [hx-post], [data-secrecy] *)"),
  );
// Fields that only make sense together, such as a split's shares, give one `data-saved` for all.
const savedValue = (field) => field.form.dataset.saved ?? serverValue(field);
const putBack = (field) => setValue(field, serverValue(field));

function write(url, draft) {
  if (Object.keys(draft).length) storage.set(nameFor(url), draft);
  else storage.remove(nameFor(url));
}

function keep(field, from) {
  const draft = read(urlOf(field.form));
  const kept = draft[idOf(field)];
  draft[idOf(field)] = {
    ...kept,
    typed: currentValue(field),
    from: from ?? kept?.from ?? savedValue(field),
  };
  if (!isChanged(field)) delete draft[idOf(field)];
  write(urlOf(field.form), draft);
}

// A user's own save, once it goes through, is no clash with what they have typed since.
export function noteAsSent(url, values) {
  const draft = read(url);
  for (const [name, kept] of Object.entries(draft)) {
    if (values.has(name)) kept.sent = [...(kept.sent ?? []), values.get(name).trim()];
  }
  write(url, draft);
}

const draftedIn = (form, draft) => ownFields(form).filter((field) => idOf(field) in draft);

function clashesIn(form, draft = read(urlOf(form))) {
  return draftedIn(form, draft).filter((field) => {
    const { from, sent = [] } = draft[idOf(field)];
    return isChanged(field) && from !== savedValue(field) && !sent.includes(serverValue(field));
  });
}

// Puts drafts into their forms. Where the server's value has moved on, the user sees both, and chooses.
export function showDrafts() {
  for (const opener of all('[hx-target="#editor"]')) {
    opener.classList.toggle(
      "has-draft",
      Boolean(storage.get(nameFor(opener.getAttribute("hx-get")))),
    );
  }
  for (const form of all("form[data-draft]")) {
    const draft = read(urlOf(form));
    for (const field of draftedIn(form, draft))
      if (!isChanged(field)) setValue(field, draft[idOf(field)].typed);
    showClashes(form, clashesIn(form, draft));
  }
}

function showClashes(form, fields) {
  if (!fields.length) return one(".clash", form)?.remove();
  if (!one(".clash", form)) form.prepend(fromTemplate("clash"));
  const saved = fields.map((field) => `${field.labels[0]?.textContent}: ${serverValue(field)}`);
  setText(one(".clash .prose", form), form.dataset.saved ?? saved.join("\n"));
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
  function wasSent(id, value) {
    const [name, option] = id.split(" ");
    return value === (option ? sent.getAll(name).includes(option) : sent.get(name));
  }
  const unsent = Object.entries(read(url)).filter(([id, { typed }]) => !wasSent(id, typed));
  write(url, Object.fromEntries(unsent));
  const forms = all("form:is([hx-post], [data-draft])").filter((form) => urlOf(form) === url);
  for (const field of forms.flatMap(ownFields)) {
    const { form } = field;
    const shown = field.type === "radio" ? form.elements[field.name].value : currentValue(field);
    if (!isListed(field, form.dataset.keeps) && wasSent(idOf(field), shown)) putBack(field);
  }
}

// `data-draft-page` is for a form that leads to another page. Its rows come and go, so it is stored
// whole, and the server fills it in again, along with what has changed meanwhile.
const page = one("[data-draft-page]");
const pageName = nameForPage(location.pathname);

function keepPage() {
  const fields = [...new FormData(page)];
  storage.set(
    pageName,
    fields.filter(([name]) => !["csrfmiddlewaretoken", "page"].includes(name)),
  );
}

async function bringBack(fields) {
  one("#draft").hidden = false;
  page.hidden = true;
  // What the address chooses, such as "Add an NPC", counts for more than an older choice.
  const values = new FormData();
  for (const [name, value] of [...fields, ...new URLSearchParams(location.search)])
    values.append(name, value);
  values.set("draft", "");
  const options = { source: one("#draft"), target: page, select: "[data-draft-page] > *", values };
  const reply = await ajax("POST", location.href, options);
  if (reply.ok) page.hidden = false;
  else setTimeout(bringBack, RETRY_MS, fields);
}

// Typing also keeps what stayed filled in from the form's last use, such as a request's secrecy.
on("input", ({ isTrusted, target, target: { form } }) => {
  if (page && form === page) keepPage();
  if (!form?.matches("[data-draft]")) return;
  const names = form.dataset.draft;
  const kept = ownFields(form).filter((field) => !names || isListed(field, names));
  if (!kept.includes(target)) return;
  for (const field of kept) if (field === target || (isTrusted && isChanged(field))) keep(field);
});

controls.cancel = ({ form }) => {
  if (form) ownFields(form).forEach(putBack);
  storage.remove(form ? nameFor(urlOf(form)) : pageName);
  showDrafts();
};

// A draft that another tab has ended ends here too.
addEventListener("storage", ({ key, oldValue }) => {
  const form = all("form[data-draft]").find((form) => nameFor(urlOf(form)) === key);
  const isOver = (field) =>
    !(idOf(field) in read(urlOf(form)) || isListed(field, form.dataset.keeps));
  if (form)
    draftedIn(form, JSON.parse(oldValue) ?? {})
      .filter(isOver)
      .forEach(putBack);
});
// With no storage to keep a page's draft in, the browser asks before it leaves.
addEventListener("beforeunload", (event) => {
  if (page && unstored.has(pageName) && !isSending()) event.preventDefault();
});
// The server names a user who has just signed out. Their other tabs are told, and let go too.
if (cookie("fivefold_signed_out")) {
  for (const name of unsavedWorkOf(cookie("fivefold_signed_out"))) storage.tell(name, null);
  setCookie("fivefold_signed_out", "", 0);
}
// In release 1.2 a split of Defence had a page. Its draft becomes the dialog's.
for (const name of unsavedWorkOf(user).filter((name) => name.endsWith(".defence."))) {
  const fields = new Map(storage.get(name));
  const shares = [...fields].filter(([field, typed]) => field.startsWith("share-") && typed);
  const draft = shares.map(([field, typed]) => [field, { typed, from: fields.get("opened") }]);
  write(name.split(" ")[2].replaceAll(".", "/"), Object.fromEntries(draft));
  storage.remove(name);
}
// The server names a form that it has just saved, on the way to the next page.
storage.remove(nameForPage(cookie("fivefold_saved")));
if (user) setCookie("fivefold_saved", "", 0);
on("DOMContentLoaded", () => {
  showDrafts();
  // A form that has come back refused holds newer typing than any draft.
  if (page && storage.get(pageName) && !one("#draft[data-posted]"))
    bringBack(storage.get(pageName));
});
