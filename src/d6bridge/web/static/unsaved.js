// Corrections outlive the page that they were typed on. They are put away when it is left, and are back on return.
//
//   data-unsaved-in   on an element whose form is kept: "always", or "edited" for only after a change
//   data-discard      on a button, throws them away

import { notify } from "./notices.js";

const home = () => document.querySelector("[data-unsaved-in]");
const key = () => `unsaved ${location.pathname}${home().dataset.unsavedIn === "edited" ? location.search : ""}`;
let stored = null;

function markEdited({ type, target }) {
  if (type === "click" && !target.closest("[data-add], [data-remove]")) return;
  if (home().contains(target)) (target.closest(".reading") ?? target.closest("form")).setAttribute("data-edited", "");
}
for (const type of ["input", "click"]) document.addEventListener(type, markEdited, true);

function asTyped(form) {
  const copy = form.cloneNode(true);
  const fields = form.querySelectorAll("input, select, textarea");
  copy.querySelectorAll("input, select, textarea").forEach((twin, place) => {
    const { type, value, checked, options } = fields[place];
    if (options) [...twin.options].forEach((option, n) => option.toggleAttribute("selected", options[n].selected));
    else if (type === "checkbox") twin.toggleAttribute("checked", checked);
    else if (type !== "file") twin.defaultValue = value;
  });
  return copy.outerHTML;
}

function forget() {
  if (stored) localStorage.removeItem(stored);
  stored = null;
}

function putAway(event) {
  const form = home().querySelector(home().dataset.unsavedIn === "edited" ? "form[data-edited]" : "form:has(.reading)");
  try {
    forget();
    if (form) localStorage.setItem((stored = key()), asTyped(form));
  } catch {
    if (form) event.preventDefault(); // there is no room for it, so the browser asks before leaving
  }
}

function bringBack() {
  const template = document.createElement("template");
  template.innerHTML = localStorage.getItem((stored = key())) ?? "";
  forget();
  const [kept, served] = [template.content.firstElementChild, home().querySelector("form")];
  if (!kept) return;
  if (served && served.dataset.key !== kept.dataset.key) return notify("This has changed since you left it, so your unsaved edits no longer fit.");
  home().replaceChildren(kept);
  for (const reading of kept.querySelectorAll(".reading")) reading.setAttribute("data-client", "");
  notify("What you had not saved is still here.");
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-discard]")) return;
  target.closest("form").remove();
  location.reload();
});

for (const type of ["beforeunload", "pagehide"]) addEventListener(type, putAway);
addEventListener("pageshow", ({ persisted }) => persisted && forget());
bringBack();
