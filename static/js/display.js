// The table's display: fits each part to its room, draws who aims at whom, and stays awake.

import { all, on, one } from "./dom.js";
import { onUpdate } from "./live.js";

const SMALLEST_SCALE = 0.2;
const SCALE_STEP = 0.95;

const overflows = (part) =>
  part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1;

// Nobody can scroll a TV, so a part's type shrinks until all of it shows. Earlier rolls get only the
// room that is then left.
function fit(part) {
  const earlierRolls = all("#before > *", part);
  for (const roll of earlierRolls) roll.hidden = true;
  for (let scale = 1; scale > SMALLEST_SCALE; scale *= SCALE_STEP) {
    part.style.setProperty("--scale", scale);
    if (!overflows(part)) break;
  }
  for (const roll of earlierRolls) {
    roll.hidden = false;
    roll.hidden = overflows(part);
    if (roll.hidden) break;
  }
}

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const portraitBox = (figure) => one(".face", figure).getBoundingClientRect();
const centreOf = (figure) => portraitBox(figure).x + portraitBox(figure).width / 2;

// Where an arrow meets a portrait, on the edge that faces the other side. The arrows that meet one
// portrait are spread along that edge, in the order that keeps them from crossing there.
function meetingPoint(end, allEnds, gap) {
  const box = portraitBox(end.figure);
  const here = allEnds.filter(({ figure }) => figure === end.figure);
  here.sort((a, b) => centreOf(a.other) - centreOf(b.other));
  const x = box.x + (box.width * (here.indexOf(end) + 1)) / (here.length + 1);
  if (end.figure.closest(".stage")) return { x, y: box.bottom + gap, outward: 1 };
  return { x, y: box.top - gap, outward: -1 };
}

function arrow(aim, from, to, em) {
  const head = em * (aim.closest(".rolled-last") ? 0.95 : 0.65);
  const neck = to.y + to.outward * head;
  // An arrow at an ally goes out and comes back.
  const bend = from.outward === to.outward ? em * 2.4 : Math.abs(neck - from.y) / 3;
  const curve = `${from.x},${from.y + from.outward * bend} ${to.x},${neck + to.outward * bend}`;
  const group = shape("g", { "data-tone": aim.dataset.tone });
  group.classList.toggle("rolled-last", Boolean(aim.closest(".rolled-last")));
  const corners = `${to.x},${to.y} ${to.x - head * 0.55},${neck} ${to.x + head * 0.55},${neck}`;
  group.append(
    shape("path", { d: `M ${from.x},${from.y} C ${curve} ${to.x},${neck}` }),
    shape("polygon", { points: corners }),
  );
  return group;
}

// The arrows lie over the whole window. They would cross a crowd's faces, so a crowd has only words.
function drawArrows(cast) {
  const links = all(".row [data-at]", cast)
    .map((aim) => {
      const [roller, aimedAt] = [aim.closest("li"), document.getElementById(aim.dataset.at)];
      return {
        aim,
        tail: { figure: roller, other: aimedAt },
        tip: { figure: aimedAt, other: roller },
      };
    })
    .filter(({ tip }) => tip.figure.closest(".row"));
  const ends = links.flatMap(({ tail, tip }) => [tail, tip]);
  const em = Number.parseFloat(getComputedStyle(cast).fontSize);
  const drawing = shape("svg", { class: "arrows", "aria-hidden": true });
  for (const { aim, tail, tip } of links) {
    const [from, to] = [tail, tip].map((end) => meetingPoint(end, ends, em * 0.45));
    drawing.append(arrow(aim, from, to, em));
  }
  cast.append(drawing);
}

function layOut() {
  one(".arrows")?.remove();
  for (const part of all("[data-fit]")) fit(part);
  if (one("#cast")) drawArrows(one("#cast"));
}

onUpdate(layOut);
addEventListener("resize", layOut);
layOut();

// The browser allows this only on HTTPS or localhost.
const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => null);
on("visibilitychange", stayAwake);
stayAwake();
