// A review gathers all that is read. Only a paste that nobody has corrected gives way to the next one.

import "./unsaved.js";

const review = document.getElementById("review");
const readings = (which = "") => [...review.querySelectorAll(`.reading${which}`)];
const keep = (reading) => reading.setAttribute("data-client", "");
let isFromFiles = false;

function asking(forFiles) {
  isFromFiles = forFiles;
  readings(forFiles ? "" : "[data-edited]").forEach(keep);
}

function sumUp() {
  const kinds = readings().map((reading) => reading.dataset.kind);
  const form = review.querySelector("form");
  if (!form) return;
  form.hidden = !kinds.length;
  form.querySelector("[data-count]").textContent = `Found ${kinds.length} record${kinds.length === 1 ? "" : "s"}`;
  for (const control of form.querySelectorAll("[data-needs]")) control.hidden = !kinds.includes(control.dataset.needs);
  form.querySelector("[data-save]").classList.toggle("primary", !kinds.includes("ship"));
}

document.addEventListener("files", () => asking(true));
document.addEventListener("click", ({ target }) => target.matches("[data-remove]") && sumUp());

document.addEventListener("updated", ({ detail: regions }) => {
  if (!regions.includes("review")) return;
  const kept = new Set(readings("[data-client]").map((reading) => reading.dataset.key));
  for (const reading of readings(":not([data-client])")) {
    if (isFromFiles) keep(reading);
    if (kept.has(reading.dataset.key)) reading.remove();
    else reading.parentElement.append(reading);
  }
  sumUp();
});

// Each reading numbered its records from 0.
document.addEventListener("submit", ({ target: form }) => {
  if (!review.contains(form)) return asking(false);
  readings().forEach((reading, place) => {
    for (const field of reading.querySelectorAll("[name]")) field.name = field.name.replace(/^entries\.\d+/, `entries.${place}`);
  });
}, true);
