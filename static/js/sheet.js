// The roll form: previews, real dice, and resetting after a roll. The server does all the sums.

const form = document.querySelector("#rolling");
const pad = document.querySelector("#dice-pad");
// A roll is against one of these at most.
const AIMS = ["difficulty", "defender"];
const DOUBLE_TAP_MS = 300;

// The form as it stood when a Trait was tapped, plus the faces tapped since.
let thrown;
// What was sent for a roll that got no reply.
let unanswered;

function askForFaces(button, send) {
  const sides = button.dataset.sides.split(",").map(Number);
  const values = new FormData(form);
  const faces = [];
  values.set(button.name, button.value);

  const prompt = () => {
    const soFar = faces.length ? ` So far: ${faces.join(", ")}.` : "";
    pad.querySelector("#pad-progress").textContent =
      `Tap the face of die ${faces.length + 1} of ${sides.length}.${soFar}`;
    for (const face of pad.querySelectorAll(".faces button")) {
      face.hidden = Number(face.value) > sides[faces.length];
    }
  };
  pad.querySelector(".faces").onclick = ({ target }) => {
    const face = target.closest("button");
    if (!face) return;
    faces.push(face.value);
    if (faces.length < sides.length) return prompt();
    values.set("faces", faces.join(","));
    thrown = values;
    pad.close();
    send();
  };
  pad.querySelector("#pad-title").textContent = button.querySelector(".name").textContent;
  prompt();
  pad.showModal();
  htmx.trigger(pad, "steady", { ms: DOUBLE_TAP_MS });
}

function usesRealDice() {
  const { real_dice: wanted, request, visibility } = form.elements;
  return wanted?.checked && ![request.dataset.visibility, visibility.value].includes("blind");
}

function reset(sent) {
  // A request brings its own label and shift, so what the player typed is for their next roll.
  for (const name of [...AIMS, ...(sent.get("request") ? [] : ["modifier", "label"])]) {
    const field = form.elements[name];
    if (field?.value === sent.get(name)) field.value = field.defaultValue ?? "";
  }
  const noSkill = form.querySelector("#skill-none");
  if (noSkill && form.elements.skill.value === sent.get("skill")) noSkill.checked = true;
}

const preview = () => htmx.trigger("#feed", "refresh");

if (form) {
  // The pad covers the Karma button, where the second half of a double tap would land.
  pad.addEventListener("close", () => htmx.trigger(form, "steady"));

  form.addEventListener("input", ({ target: { name, value } }) => {
    const other = AIMS.includes(name) && form.elements[AIMS.find((aim) => aim !== name)];
    if (other && value) other.value = "";
    if (name !== "label") preview();
  });

  // Enter in a field would otherwise roll the first Trait.
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
  });

  form.addEventListener("htmx:confirm", (event) => {
    const button = event.detail.triggeringEvent?.submitter;
    if (event.target === form && button?.dataset.sides && usesRealDice()) {
      event.preventDefault();
      askForFaces(button, () => event.detail.issueRequest(true));
    }
  });

  form.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if (target !== form || !thrown) return;
    for (const name of new Set(detail.formData.keys())) detail.formData.delete(name);
    for (const [name, value] of thrown) detail.formData.append(name, value);
    thrown = null;
  });

  form.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.requestConfig.elt !== form) return;
    const sent = detail.requestConfig.formData;
    if (detail.successful) reset(sent);
    unanswered = detail.xhr.status ? null : sent;
    // An update that set out during the roll was worked out for the choices as they were then.
    const hadChoices = ["request", "skill", ...AIMS].some((name) => sent.get(name));
    if (!detail.successful || hadChoices || Number(sent.get("modifier"))) preview();
  });

  // The reply was lost, but the roll has arrived with an update. Trying again would roll twice.
  document.addEventListener("htmx:afterSettle", () => {
    if (!unanswered || unanswered.get("last_roll") === form.elements.last_roll.value) return;
    document.querySelector("#problem").replaceChildren();
    reset(unanswered);
    unanswered = null;
    preview();
  });
}
