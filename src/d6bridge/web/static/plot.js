// Touch on the plot: tap to steer or to point, and drag to place.

import { send } from "./link.js";
import { point } from "./live.js";

const POINTING_MS = 3000;

const tenths = (value) => Math.round(value * 10) / 10;

function pointOf(svg, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  return { x: tenths(x), y: tenths(-y) };
}

document.addEventListener("click", (event) => {
  const svg = event.target.closest("svg[data-steer]");
  if (svg) send(svg, { ...JSON.parse(svg.dataset.steer), ...pointOf(svg, event) });
  const shared = event.target.closest("#plot svg");
  if (shared && !event.target.closest(".pickable, [data-unit][data-drag]")) point(...Object.values(pointOf(shared, event)));
});

document.addEventListener("pointed", ({ detail: { x, y, name } }) => {
  for (const svg of document.querySelectorAll("#plot svg, .stage .world")) {
    const size = 16 / (svg.getScreenCTM()?.a || 1);
    const pointer = drawn(svg, "g", { class: "pointer", transform: `translate(${x} ${-y}) scale(${size})`, "data-client": "" });
    const ring = drawn(pointer, "circle", { r: 1.2, "stroke-width": 0.2 });
    drawn(pointer, "text", { y: -2.1, "font-size": 1.1 }).textContent = name;
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
      ring.animate({ transform: ["scale(3)", "scale(1)"], opacity: [0, 1] }, { duration: 500, iterations: 2 });
    }
    setTimeout(() => pointer.remove(), POINTING_MS);
  }
});

function drawn(parent, tag, attributes) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// Chromium ignores `touch-action` inside an SVG, and would scroll the page instead of dragging.
document.addEventListener("touchstart", (event) => event.target.closest("[data-drag]") && event.preventDefault(), {
  passive: false,
});

document.addEventListener("pointerdown", (down) => {
  const mark = down.target.closest("[data-drag]");
  if (!mark) return;
  const svg = mark.ownerSVGElement;
  const home = mark.getAttribute("transform");
  // What is dragged keeps its place under the finger, which matters for a large piece of terrain.
  const grip = pointOf(svg, down);
  const { e: homeX, f: homeY } = mark.transform.baseVal.getItem(0).matrix;
  const placeAt = (event) => {
    const { x, y } = pointOf(svg, event);
    return { x: tenths(homeX + x - grip.x), y: tenths(y - grip.y - homeY) };
  };
  const dragging = new AbortController();
  const on = (type, listener) => mark.addEventListener(type, listener, { signal: dragging.signal });
  const isFar = (event) => Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 6;
  const finish = async (event) => {
    dragging.abort();
    mark.removeAttribute("data-dragging");
    const dropped = event.type === "pointerup" && isFar(event);
    const moved = dropped && (await send(svg, { ...JSON.parse(mark.dataset.drag), ...placeAt(event) }));
    if (!moved) mark.setAttribute("transform", home);
  };
  mark.setPointerCapture(down.pointerId);
  mark.setAttribute("data-dragging", "");
  on("pointermove", (event) => {
    const { x, y } = placeAt(event);
    if (isFar(event)) mark.setAttribute("transform", `translate(${x} ${-y})`);
  });
  on("pointerup", finish);
  on("pointercancel", finish);
});
