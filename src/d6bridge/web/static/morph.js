// Brings an element's children up to date with new HTML, keeping whatever someone is typing or has open.

const edited = new WeakSet();
document.addEventListener("input", (event) => edited.add(event.target));

/** Lets updates reach a form's fields again, once what was typed has been sent. */
export function settle(element) {
  for (const field of element.elements ?? [element]) edited.delete(field);
}

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(element, template.content);
}

export function morphChildren(parent, wanted) {
  const keyed = new Map([...parent.children].filter(keyOf).map((child) => [keyOf(child), child]));
  const stillWanted = new Set([...wanted.children].map(keyOf));
  let next = parent.firstChild;
  const skipUnwanted = () => {
    while (next && keyOf(next) && !stillWanted.has(keyOf(next))) {
      const gone = next;
      next = next.nextSibling;
      gone.remove();
    }
  };
  for (const node of [...wanted.childNodes]) {
    skipUnwanted();
    const key = keyOf(node);
    const match = key ? keyed.get(key) : unkeyedMatch(next, node);
    if (!match || match.nodeName !== node.nodeName) {
      parent.insertBefore(node, next);
      continue;
    }
    keyed.delete(key);
    // Moving a node would take the focus from it, so unkeyed nodes in its way are dropped instead.
    while (next !== match && next && !keyOf(next)) {
      const gone = next;
      next = next.nextSibling;
      gone.remove();
      skipUnwanted();
    }
    if (match === next) next = next.nextSibling;
    else parent.insertBefore(match, next);
    update(match, node);
  }
  while (next) {
    const gone = next;
    next = next.nextSibling;
    gone.remove();
  }
}

function keyOf(node) {
  return node.getAttribute?.("id") ?? node.getAttribute?.("data-key");
}

function unkeyedMatch(candidate, node) {
  if (candidate?.nodeType === Node.TEXT_NODE && node.nodeType === Node.ELEMENT_NODE) candidate = candidate.nextSibling;
  return candidate && !keyOf(candidate) ? candidate : null;
}

function update(node, wanted) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    return;
  }
  if (node.hasAttribute("data-region") || node.hasAttribute("data-dragging")) return;
  const isField = node.matches("input, select, textarea");
  const typed = isField && edited.has(node) ? node.value : null;
  const wantedValue = isField ? wanted.value : null;
  const readersOwn = (name) => name === "open" && node.nodeName === "DETAILS";
  for (const { name } of [...node.attributes]) {
    if (!wanted.hasAttribute(name) && !readersOwn(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value && !readersOwn(name)) node.setAttribute(name, value);
  }
  morphChildren(node, wanted);
  if (!isField || node.type === "file") return;
  if (node.type === "checkbox") {
    if (typed === null) node.checked = wanted.hasAttribute("checked");
  } else if (node.value !== (typed ?? wantedValue)) {
    node.value = typed ?? wantedValue;
  }
}
