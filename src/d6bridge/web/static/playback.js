// Plays a finished turn back over the plot. The table works out every frame; this only animates them.

import { notify } from "./notices.js";
import { hush, sound } from "./sound.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");

// Only transforms and opacity, which a slow phone can animate without laying the page out again.
const MOTIONS = {
  fly: (far) => [
    { opacity: 1, transform: "translateX(0)" },
    { opacity: 1, offset: 0.9 },
    { opacity: 0, transform: `translateX(${far}px)` },
  ],
  swerve: (far) => [0, 0.25, 0.5, 0.75, 0.97, 1].map((share) => ({
    offset: share,
    opacity: Number(share < 1),
    transform: `translate(${far * share ** 1.5}px, ${far * share * (share - 1) * 0.6}px) rotate(${(share - 0.5) * 50}deg)`,
  })),
  flicker: () => ({ opacity: [1, 0.5, 1, 0], transform: ["rotate(0)", "rotate(12deg)"] }),
  hold: () => ({ opacity: [0, 1, 1, 1, 0] }),
  glow: () => ({ opacity: [0, 1, 1, 1, 0] }),
  flare: () => ({ opacity: [1, 0.9, 0], transform: ["scale(.98)", "scale(1.08)"] }),
  burst: () => ({ opacity: [1, 0.9, 0], transform: ["scale(.15)", "scale(.85)", "scale(1)"] }),
  close: () => ({ opacity: [0, 1, 1, 0], transform: ["scale(2)", "scale(1)", "scale(1)"] }),
  rise: (far) => ({ opacity: [0, 1, 1, 1, 1, 1, 1, 1, 1, 0], transform: ["translateY(0)", `translateY(${-far}px)`] }),
};
const [LOTS, LOT_MS] = [4, 25];
const READABLE_STILL = ["hold", "glow", "rise"];

let stopPlaying = () => {};
let latest = offered();

function offered() {
  return { ...document.querySelector("[data-playback][data-turn]")?.dataset };
}

/** `kind` is `news` for a turn that nobody has seen yet, and otherwise `replay`. */
async function play(url, kind) {
  stopPlaying();
  const playing = new AbortController();
  let stage;
  const timers = [];
  const after = (ms, then) => timers.push(setTimeout(then, ms));
  stopPlaying = () => {
    playing.abort();
    timers.forEach(clearTimeout);
    hush();
    stage?.remove();
    delete document.body.dataset.playing;
  };
  document.body.dataset.playing = kind;
  let frames, pieces;
  try {
    const answer = await (await fetch(url, { signal: playing.signal })).json();
    [frames, stage, pieces] = [answer.frames, ...mounted(answer.stage)];
  } catch {
    if (playing.signal.aborted) return;
    notify("That turn could not be played back. It is in the log.");
    return stopPlaying();
  }
  const total = frames.reduce((sum, frame) => sum + frame.ms, 0);
  if (!calm.matches) stage.querySelector(".progress").animate({ transform: ["scaleX(0)", "scaleX(1)"] }, total);
  const next = (place) => {
    const frame = frames[place];
    if (!frame) return stopPlaying();
    show(stage, frame);
    for (const { select, markup, at } of frame.redraws) {
      const redraw = () => (stage.querySelector(select).innerHTML = markup);
      if (at && !calm.matches) after(at, redraw);
      else redraw();
    }
    after(frame.ms, () => next(place + 1));
  };
  // The ships come on in a few lots, since styling a fleet at once would hold up a slow screen.
  const lot = Math.ceil(pieces.length / LOTS);
  for (let count = 0; count < LOTS; count++) {
    after((count + 1) * LOT_MS, () => stage.querySelector(".effects").before(...pieces.splice(0, lot)));
  }
  after((LOTS + 1) * LOT_MS, () => next(0));
}

/** The stage is the script's own, so that the page can be kept up to date beneath it. */
function mounted(html) {
  const stage = document.createRange().createContextualFragment(html).firstElementChild;
  const host = [...document.querySelectorAll("[data-stage]")].find((place) => place.clientWidth > 480 && place.clientHeight > 280);
  const pieces = [...stage.querySelectorAll(".world > :not(.effects)")];
  for (const piece of pieces) piece.remove();
  (host ?? document.body).append(stage);
  document.dispatchEvent(new Event("staged"));
  return [stage, pieces];
}

function show(stage, frame) {
  for (const { select, keyframes, ms } of frame.moves) {
    const timing = { duration: calm.matches ? 0 : ms, easing: "ease-in-out", fill: "forwards" };
    for (const piece of stage.querySelectorAll(select)) piece.animate(keyframes, timing);
  }
  const effects = stage.querySelector(".effects");
  effects.innerHTML = frame.effects;
  for (const effect of effects.querySelectorAll("[data-motion]")) {
    const { motion, at, ms, far } = effect.dataset;
    if (!calm.matches) effect.animate(MOTIONS[motion](far), { delay: Number(at), duration: Number(ms) });
    else if (READABLE_STILL.includes(motion)) effect.style.opacity = 1;
  }
  stage.querySelector(".captions").insertAdjacentHTML("afterbegin", frame.caption);
  for (const { name, at } of frame.sounds) sound(name, at);
}

// A turn plays by itself only as it ends: not on opening the page, nor after an undo.
document.addEventListener("updated", () => {
  const [before, now] = [latest, (latest = offered())];
  const [was, is] = [Number(before.turn), Number(now.turn)];
  if (now.battle !== before.battle || is < was) stopPlaying();
  else if (is > was) play(now.playback, "news");
});

document.addEventListener("click", ({ target }) => {
  const replay = target.closest("[data-replay]");
  if (replay) play(replay.dataset.replay, "replay");
  else if (target.closest(".stage") && !target.closest("[data-sound]")) stopPlaying();
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && stopPlaying());
