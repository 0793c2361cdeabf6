// Files that are chosen or dropped. Each goes to the table as its own bytes, to be read as on the command line.

import { post } from "./link.js";
import { takePicture } from "./pictures.js";

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve({ name: file.name, data: reader.result.split("base64,")[1] ?? "" });
    reader.readAsDataURL(file);
  });
}

async function takeFiles(element, files) {
  if (element.closest("[data-picture]")) return takePicture(element, files[0]);
  if (element.dataset.upload) return post(element.dataset.upload, files[0], element);
  document.dispatchEvent(new Event("files"));
  const body = JSON.stringify({ files: await Promise.all([...files].map(inBase64)) });
  return post(element.form.dataset.post, body, element);
}

async function takeChosen(field) {
  if (field.type !== "file" || !field.files.length) return;
  await takeFiles(field, field.files);
  field.value = "";
}

document.addEventListener("change", ({ target }) => takeChosen(target));
document.querySelectorAll("[type=file]").forEach(takeChosen); // on a slow line, a choice can come before this script

document.addEventListener("dragover", (event) => event.target.closest?.("[data-drop]") && event.preventDefault());
document.addEventListener("drop", (event) => {
  const box = event.target.closest?.("[data-drop]");
  if (!box || !event.dataTransfer.files.length) return;
  event.preventDefault();
  takeFiles(box, event.dataTransfer.files);
});
