// Sends a chosen, dropped or pasted picture for a preview, and shows that as it will be cut. The
// server does the reading and the cutting, so what is saved is what was shown.

import { all, on, one } from "./dom.js";
import { dismiss } from "./page.js";
import { replyTo } from "./requests.js";

const form = one("#looks");
const { picture, zoom, x, y } = form.elements;
const face = one(".easel .face");
let image;
// The last place of the pointer that drags it.
let last;

// The same square as `Crop.box` in characters/pictures.py.
function place() {
  if (!image) return;
  const point = `${x.value * 100}% ${y.value * 100}%`;
  image.style.objectPosition = point;
  image.style.transformOrigin = point;
  image.style.transform = `scale(${zoom.value})`;
}

function show(preview) {
  image?.remove();
  image = preview;
  if (image) face.append(image);
  one(".sliders").hidden = !image;
  for (const slider of [zoom, x, y]) slider.value = slider.defaultValue;
  place();
}

function choose(files) {
  picture.files = files;
  show(undefined);
  dismiss();
  htmx.trigger("#chosen", "htmx:abort");
  for (const error of all(".errorlist")) error.remove();
  const isTooLarge = files[0]?.size > Number(picture.dataset.mostBytes);
  picture.setCustomValidity(isTooLarge ? picture.dataset.tooLarge : "");
  if (files.length && picture.reportValidity()) htmx.trigger("#chosen", "chosen");
}

on("htmx:beforeSend", async ({ detail: { xhr } }) => {
  one("#reading").hidden = false;
  const reply = await replyTo(xhr);
  one("#reading").hidden = true;
  if (reply.ok) show(one("#preview img"));
  // A picture that was refused is let go, so that the colour can still be saved.
  else if (reply.status) picture.value = "";
});

// The preview goes back in place of the original, which has been sent once already.
form.addEventListener("formdata", ({ formData }) => {
  if (!image) return;
  formData.delete("picture");
  formData.set("preview", image.src);
});

face.addEventListener("pointerdown", (event) => {
  last = event;
  if (image) face.setPointerCapture(event.pointerId);
});

face.addEventListener("pointermove", (event) => {
  if (!image || !face.hasPointerCapture(event.pointerId)) return;
  const side = face.offsetWidth;
  const scale = (side * zoom.value) / Math.min(image.naturalWidth, image.naturalHeight);
  x.value -= (event.clientX - last.clientX) / Math.max(image.naturalWidth * scale - side, 1);
  y.value -= (event.clientY - last.clientY) / Math.max(image.naturalHeight * scale - side, 1);
  last = event;
  place();
});

form.addEventListener("input", () => {
  face.dataset.colour = form.elements.colour.value;
  place();
});
picture.addEventListener("change", () => choose(picture.files));
on("paste", ({ clipboardData: { files } }) => files.length && choose(files));
on("dragover", (event) => event.preventDefault());
on("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.files.length) choose(event.dataTransfer.files);
});
