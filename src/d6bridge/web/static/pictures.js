// Giving a picture. The image goes to the table at once, and its record into a field that is sent like any other.

import { post } from "./link.js";

function put(chooser, picture) {
  const field = chooser.querySelector("input[data-as=json]");
  field.value = JSON.stringify(picture);
  const image = chooser.querySelector("img");
  if (picture) image.src = `/pictures/${picture.id}`;
  chooser.dataset.shows = !picture ? "nothing" : picture.cut_out ? `turned-${picture.turns ?? 0}` : "picture";
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}

export async function takePicture(field, file) {
  const chooser = field.closest("[data-picture]");
  const answer = await post(`/api/gm/pictures?use=${chooser.dataset.picture}`, file, field);
  if (answer) put(chooser, answer.picture);
}

document.addEventListener("click", ({ target }) => {
  const chooser = target.closest("[data-picture]");
  if (target.closest("[data-picture-clear]")) put(chooser, null);
  if (target.closest("[data-picture-turn]")) {
    const picture = JSON.parse(chooser.querySelector("input[data-as=json]").value);
    put(chooser, { ...picture, turns: ((picture.turns ?? 0) + 1) % 4 });
  }
});
