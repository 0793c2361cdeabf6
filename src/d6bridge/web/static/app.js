// Wires the page's controls to the table. The rules live on the server: each control carries its command with it.
//
//   data-do        on a button or a form, the command that it sends, or on a button a list of them; on a form,
//                  `data-post` is a plain request instead
//   data-set       on a field, the command that it sends whenever it changes
//   data-keep      on a form, leaves its text in place once it is sent, and gives any notice
//   data-resets    on a form, clears its ticks and choices too once it is sent
//   data-closes    on a form, closes the fold that it is in once it is sent
//   data-quick     on a long form, lets Enter in its first field send it
//   data-confirm   a question to ask first
//   data-copy      on a button, the id of the element whose text it copies
//   data-repeats   two quick taps are meant as two

import { FIELDS, isTyped, markSent, restore, watch } from "./fields.js";
import { fill } from "./forms.js";
import { post, refresh, send } from "./link.js";
import { ask, notify } from "./notices.js";
import { show } from "./regions.js";
import "./files.js";
import "./playback.js";
import "./plot.js";
import "./station.js";

const DOUBLE_TAP_MS = 350;
const MOST_FIELDS_SENT_BY_ENTER = 6;
let lastTap = { time: -Infinity };

/** The page may have changed between the two taps, so the second is known by its time and place. */
function isDoubleTap({ timeStamp: time, clientX: x, clientY: y, target }) {
  const near = x || y ? Math.hypot(x - lastTap.x, y - lastTap.y) < 24 : target === lastTap.target;
  const isDouble = near && time - lastTap.time < DOUBLE_TAP_MS;
  lastTap = { time, x, y, target };
  return isDouble && !target.closest("[data-repeats]");
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { do: command, closed, confirm, copy, print } = button.dataset;
  if ((command || button.form?.dataset.do) && isDoubleTap(event)) return event.preventDefault();
  if (closed) notify(closed);
  else if (command && button.type === "button") (!confirm || (await ask(confirm))) && send(button, ...[JSON.parse(command)].flat());
  else if (copy) copyText(document.getElementById(copy));
  else if (print) window.print();
});

/** `navigator.clipboard` exists only over HTTPS, which a home network lacks. */
function copyText(element) {
  getSelection().selectAllChildren(element);
  if (document.execCommand("copy")) notify("Copied.");
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const { do: command, post: url, keep, resets, closes, clears, confirm } = { ...form.dataset, ...event.submitter?.dataset };
  if (!command && !url) return;
  event.preventDefault();
  const control = event.submitter ?? form;
  const body = fill(url ? {} : JSON.parse(command), form.elements);
  const untouched = watch(form.elements);
  if ((url && control.hasAttribute("data-pending")) || (confirm && !(await ask(confirm)))) return;
  const done = await (url ? post(url, JSON.stringify(body), control) : send(control, body));
  if (!done) return;
  for (const field of untouched()) (resets !== undefined || (keep === undefined && isTyped(field)) ? restore : markSent)(field);
  if (keep) notify(keep);
  if (closes !== undefined) form.closest("details")?.removeAttribute("open");
  if (clears) show({ [clears]: "" });

});

document.addEventListener("change", async ({ target: field }) => {
  if (!field.dataset.set) return;
  const untouched = watch([field]);
  const done = field.reportValidity() && (await send(field, fill(JSON.parse(field.dataset.set), [field])));
  if (!untouched().length || field.hasAttribute("data-pending")) return;
  // Text that was refused stays to be corrected.
  if (done || !isTyped(field)) restore(field);
  else field.setAttribute("data-unsaved", "");
});

document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key === "Escape" && field.hasAttribute("data-unsaved")) restore(field);
  if (event.key !== "Enter" || event.isComposing || !field.matches("input") || !field.form) return;
  // In a form too long to take in at a glance, Enter means "next", and only its button sends it.
  const fields = [...field.form.querySelectorAll(FIELDS)];
  const isShort = fields.filter(isTyped).length <= MOST_FIELDS_SENT_BY_ENTER && !field.form.querySelector(":scope details input");
  if (isShort || (field.form.hasAttribute("data-quick") && field === fields[0])) return;
  event.preventDefault();
  fields.slice(fields.indexOf(field) + 1).some((next) => (next.focus(), next === document.activeElement));
});

// A browser can point out a missing value only in a field that is in sight.
document.addEventListener("invalid", ({ target }) => {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}, true);

// A search or a calculator answers as one types, and keeps its address shareable.
let typing;
document.addEventListener("input", ({ target: field }) => {
  if (field.type === "range") field.closest("label")?.querySelector("b")?.replaceChildren(field.value);
  if (!field.form || !("instant" in field.form.dataset)) return;
  clearTimeout(typing);
  typing = setTimeout(() => {
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(field.form))}`);
    refresh();
  }, 200);
});

document.documentElement.dataset.wired = "";
