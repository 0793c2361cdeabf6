// The gamemaster's page: the invitation folds away when a battle begins, and opens again for the next one.

let hadBegun = false;

function follow() {
  const hasBegun = Boolean(document.querySelector("[data-begun]"));
  if (hasBegun !== hadBegun) document.querySelector("[data-until-begun]").open = !hasBegun;
  hadBegun = hasBegun;
}

document.addEventListener("updated", follow);
follow();
