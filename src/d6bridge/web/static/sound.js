// The playback's sounds, made in the browser. They start off on a phone, and each device remembers its choice.

const VOLUME = 0.3;
const LAG_MS = 40; // keeps a sound out of the frame that draws its effect

// Each voice is a wave (or noise through a filter), its pitch at the start and at the end, seconds, and loudness.
const SOUNDS = {
  gun: [["sawtooth", 1100, 140, 0.18, 0.3]],
  ion: [["square", 260, 1300, 0.22, 0.16]],
  lance: [["sawtooth", 190, 150, 0.5, 0.3], ["sine", 1500, 900, 0.5, 0.15]],
  missile: [["noise", 400, 2600, 0.6, 0.5]],
  tractor: [["sine", 90, 140, 0.7, 0.7]],
  shield: [["sine", 720, 380, 0.3, 0.5], ["triangle", 1090, 560, 0.2, 0.2]],
  hit: [["noise", 2200, 160, 0.4, 0.9]],
  explosion: [["noise", 1400, 40, 1.6, 1.4], ["sine", 90, 28, 1.2, 1]],
  engines: [["noise", 120, 320, 0.8, 0.5]],
  jump: [["sawtooth", 70, 2400, 0.7, 0.25], ["noise", 300, 5000, 0.7, 0.4]],
  ping: [["sine", 1320, 1300, 0.5, 0.25]],
  alarm: [["triangle", 440, 660, 0.6, 0.4]],
};

let wanted = (localStorage.getItem("sound") ?? (matchMedia("(pointer: coarse)").matches ? "off" : "on")) === "on";
let audio, noise, speaker;
const coming = [];

const isOn = () => wanted && audio?.state === "running";

/** Each sound is made in a task of its own, so that no one frame pays for them all. */
export function sound(name, afterMs) {
  if (isOn()) coming.push(setTimeout(voice, afterMs + LAG_MS, name));
}

function voice(name) {
  if (!speaker) (speaker = new DynamicsCompressorNode(audio)).connect(audio.destination);
  const start = audio.currentTime;
  for (const [wave, from, to, seconds, loudness] of SOUNDS[name]) {
    const isNoise = wave === "noise";
    const source = isNoise ? new AudioBufferSourceNode(audio, { buffer: (noise ??= hiss()), loop: true }) : new OscillatorNode(audio, { type: wave });
    const pitched = isNoise ? source.connect(new BiquadFilterNode(audio)) : source;
    const level = new GainNode(audio);
    pitched.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, start + seconds);
    level.gain.setValueAtTime(loudness * VOLUME, start).exponentialRampToValueAtTime(0.001, start + seconds);
    pitched.connect(level).connect(speaker);
    source.start(start);
    source.stop(start + seconds);
  }
}

function hiss() {
  const buffer = new AudioBuffer({ length: audio.sampleRate / 2, sampleRate: audio.sampleRate });
  const samples = buffer.getChannelData(0);
  for (let place = 0; place < samples.length; place++) samples[place] = Math.random() * 2 - 1;
  return buffer;
}

/** Cuts off what is sounding, and what was about to. */
export function hush() {
  for (const timer of coming.splice(0)) clearTimeout(timer);
  speaker?.disconnect();
  speaker = null;
}

/** A browser keeps a page silent until someone has touched it, so the buttons show whether it really sounds. */
function showChoice() {
  for (const button of document.querySelectorAll("[data-sound]")) button.setAttribute("aria-pressed", isOn());
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-sound]")) {
    wanted = !isOn();
    localStorage.setItem("sound", wanted ? "on" : "off");
    hush();
  }
  if (wanted && !audio && document.querySelector("[data-playback], [data-sound]")) {
    audio = new AudioContext();
    audio.addEventListener("statechange", showChoice);
  }
  if (wanted) audio?.resume();
  showChoice();
});

for (const change of ["updated", "staged"]) document.addEventListener(change, showChoice);
