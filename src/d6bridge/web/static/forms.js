// Turns fields into JSON. A field's name is its path in the command, such as "data.weapon.0.name", or "." for its top.

export function fill(command, fields) {
  for (const field of fields) {
    if (!field.name || field.disabled || field.type === "submit" || (field.type === "radio" && !field.checked)) continue;
    const path = field.name.split(".");
    if (field.name === ".") Object.assign(command, valueOf(field));
    if ("keyed" in field.dataset) path.push(field.dataset.keyed || keyBeside(field));
    const value = valueOf(field);
    if (value !== undefined && !path.includes("")) put(command, path, value);
  }
  return withoutHoles(command);
}

function keyBeside(field) {
  return field.closest(".pair").querySelector("input").value.trim();
}

function valueOf(field) {
  const text = field.value.trim();
  const as = field.dataset.as;
  if (field.type === "checkbox") {
    if (as === "json") return field.checked ? JSON.parse(text) : undefined;
    return field.checked;
  }
  if (text === "") return as === "text" ? "" : undefined;
  if (as === "exact") return field.value;
  if (as === "json") return JSON.parse(text);
  if (as === "faces") return [...text.replace(/[\s,]/g, "")];
  if (as === "list") return text.split(",").map((item) => item.trim()).filter(Boolean);
  return field.type === "number" || field.type === "range" ? Number(text) : text;
}

function put(holder, [key, ...rest], value) {
  if (key === "__proto__") return;
  if (rest.length) {
    if (!Object.hasOwn(holder, key)) holder[key] = /^\d+$/.test(rest[0]) ? [] : {};
    put(holder[key], rest, value);
  } else if (Array.isArray(value) && Array.isArray(holder[key])) {
    holder[key].push(...value);
  } else if (typeof value === "object" && typeof holder[key] === "object") {
    for (const [name, inner] of Object.entries(value)) put(holder[key], [name], inner);
  } else {
    holder[key] = value;
  }
}

/** Rows that were removed from a form leave gaps in its lists. */
function withoutHoles(value) {
  if (Array.isArray(value)) return value.filter(() => true).map(withoutHoles);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withoutHoles(inner)]));
}

let rowsAdded = 1000;

document.addEventListener("click", ({ target }) => {
  target.closest("[data-remove]")?.closest("fieldset, .pair, .reading").remove();
  const adder = target.closest("[data-add]");
  if (adder) {
    adder.insertAdjacentHTML("beforebegin", adder.nextElementSibling.innerHTML.replaceAll("NEW_ROW", rowsAdded++));
    adder.previousElementSibling.querySelector("input").focus();
  }
});

// Half the world writes twenty thousand as 20.000, which a browser would quietly take for 20.
document.addEventListener("input", ({ target: field }) => {
  if (field.type !== "number" || !/^-?[1-9]\d{0,2}\.\d\d0$/.test(field.value)) return;
  field.setCustomValidity(`Write this as ${field.value.replace(".", "")} or as ${Number(field.value)}.`);
});
