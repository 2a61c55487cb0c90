// Shows a chosen, dropped or pasted picture as it will be cut. The server does the cutting.

import { all, make, on, one } from "./dom.js";

const form = one("#looks");
const { picture, zoom, x, y } = form.elements;
const face = one(".easel .face");
const image = make("img", { alt: "", draggable: false });

// The same square as `Crop.box` in characters/pictures.py.
function place() {
  const point = `${x.value * 100}% ${y.value * 100}%`;
  Object.assign(image.style, { objectPosition: point, transformOrigin: point, transform: `scale(${zoom.value})` });
}

function show(files) {
  if (!files?.length) return;
  picture.files = files;
  picture.setCustomValidity(files[0].size > picture.dataset.mostBytes ? picture.dataset.tooLarge : "");
  for (const error of all(".errorlist")) error.remove();
  for (const slider of [zoom, x, y]) slider.value = slider.defaultValue;
  URL.revokeObjectURL(image.src);
  if (picture.reportValidity()) image.src = URL.createObjectURL(files[0]);
}

// What the browser cannot show is left for the server to take or refuse.
function showIf(isPicture) {
  one(".sliders").hidden = !isPicture;
  if (isPicture) face.append(image);
  else image.remove();
  place();
}
image.onload = () => showIf(true);
image.onerror = () => showIf(false);

let last;
image.onpointerdown = (event) => {
  last = event;
  image.setPointerCapture(event.pointerId);
};
image.onpointermove = (event) => {
  if (!image.hasPointerCapture(event.pointerId)) return;
  const scale = (face.offsetWidth * zoom.value) / Math.min(image.naturalWidth, image.naturalHeight);
  x.value -= (event.clientX - last.clientX) / Math.max(image.naturalWidth * scale - face.offsetWidth, 1);
  y.value -= (event.clientY - last.clientY) / Math.max(image.naturalHeight * scale - face.offsetWidth, 1);
  last = event;
  place();
};

form.oninput = () => {
  face.dataset.colour = form.elements.colour.value;
  place();
};
picture.onchange = () => (picture.files.length ? show(picture.files) : showIf(false));
on("paste", ({ clipboardData }) => show(clipboardData.files));
on("dragover", (event) => event.preventDefault());
on("drop", (event) => event.preventDefault() ?? show(event.dataTransfer.files));
