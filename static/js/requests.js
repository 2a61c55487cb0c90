// What all of htmx's requests share: who they are from, and which replies to believe.

import { csrfToken, on, user } from "./dom.js";

// A proxy's or a hotel's page says nothing of what happened, and counts as no reply.
const isOurs = (xhr) => xhr.getResponseHeader("Fivefold") !== null;

on("htmx:configRequest", ({ detail }) => {
  // The token goes in a header, where it is always the present one. taps.js adds `page` beside it.
  detail.headers["X-CSRFToken"] = csrfToken();
  detail.formData.delete("csrfmiddlewaretoken");
  detail.formData.delete("page");
  detail.headers["Fivefold-User"] = user;
  // htmx would silently hold a request back for a bad field in an included form. The server names it.
  detail.errors = [];
});

on("htmx:beforeSwap", ({ detail }) => {
  if (!isOurs(detail.xhr)) detail.shouldSwap = false;
});

// Resolves once a request is over, and swapped in. With no reply from Fivefold, the `status` is 0.
// This listens to the request itself, since htmx's events are lost with a control that has gone.
export function replyTo(xhr) {
  return new Promise((resolve) => {
    let isAborted = false;
    xhr.addEventListener("abort", () => {
      isAborted = true;
    });
    xhr.addEventListener("loadend", () => {
      const status = isOurs(xhr) ? xhr.status : 0;
      const header = (name) => xhr.getResponseHeader(name);
      const text = status ? xhr.responseText : "";
      resolve({ ok: status >= 200 && status < 300, status, text, header, isAborted });
    });
  });
}

// `htmx.ajax`, giving the reply. Its own promise does not tell one status from another.
export function ajax(verb, url, options) {
  return new Promise((resolve) => {
    const hear = ({ detail }) => resolve(replyTo(detail.xhr));
    options.source.addEventListener("htmx:beforeSend", hear, { once: true });
    htmx.ajax(verb, url, options).catch(() => undefined);
  });
}

// Asks a live page to fetch what has changed. See #feed in watching_page.html.
export const refresh = () => htmx.trigger(document.body, "refresh");
