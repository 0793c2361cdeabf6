// Touch on the plot: tap to steer, and drag to place.

import { send } from "./link.js";

function pointOf(svg, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  return { x: Math.round(x * 10) / 10, y: Math.round(-y * 10) / 10 };
}

document.addEventListener("click", (event) => {
  const svg = event.target.closest("svg[data-steer]");
  if (svg) send(svg, { ...JSON.parse(svg.dataset.steer), ...pointOf(svg, event) });
});

document.addEventListener("pointerdown", (down) => {
  const mark = down.target.closest("[data-drag]");
  if (!mark) return;
  const svg = mark.ownerSVGElement;
  const home = mark.getAttribute("transform");
  const dragging = new AbortController();
  const on = (type, listener) => mark.addEventListener(type, listener, { signal: dragging.signal });
  const isFar = (event) => Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 6;
  const finish = async (event) => {
    dragging.abort();
    mark.removeAttribute("data-dragging");
    const dropped = event.type === "pointerup" && isFar(event);
    const moved = dropped && (await send(svg, { ...JSON.parse(mark.dataset.drag), ...pointOf(svg, event) }));
    if (!moved) mark.setAttribute("transform", home);
  };
  mark.setPointerCapture(down.pointerId);
  mark.setAttribute("data-dragging", "");
  on("pointermove", (event) => {
    const { x, y } = pointOf(svg, event);
    if (isFar(event)) mark.setAttribute("transform", `translate(${x} ${-y})`);
  });
  on("pointerup", finish);
  on("pointercancel", finish);
});
