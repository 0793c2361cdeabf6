// What the page has to say for itself: a passing notice, a standing warning, or a question.

const warnings = new Map();
let noticeTimer;

export function notify(text) {
  const notice = document.getElementById("notice");
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.textContent = ""), 4000 + 50 * text.length);
}

/** The notice is shown again on the page that is about to open. */
export const carryNotice = () => sessionStorage.setItem("notice", document.getElementById("notice").textContent);
if (sessionStorage.getItem("notice")) notify(sessionStorage.getItem("notice"));
sessionStorage.removeItem("notice");

/** A warning stays until its source gives an empty one. */
export function warn(source, text) {
  warnings.set(source, text);
  const trouble = document.getElementById("trouble");
  const all = [...warnings.values()].filter(Boolean).join("\n");
  if (trouble.textContent !== all) trouble.textContent = all;
}

export function ask(question) {
  const dialog = document.getElementById("question");
  dialog.querySelector("p").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
