// The page's two lines to the table: commands out, and changed regions in.

import { morph, morphChildren } from "./morph.js";

const SILENCE_MS = 25000;
const STALE = 409;
const live = document.body.dataset.live;
let version = Number(document.body.dataset.version);
let source, watchdog, noticeTimer;

export function notify(text) {
  const notice = document.getElementById("notice");
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.textContent = ""), 4000 + 50 * text.length);
}

function show(regions) {
  const focused = document.activeElement;
  const home = focused?.closest("[data-region]");
  const recap = document.querySelector(".recap");
  for (const [id, html] of Object.entries(regions)) {
    const region = document.getElementById(id);
    if (region) morph(region, html);
  }
  if (home?.isConnected && !focused.isConnected) refocus(home, focused);
  if (document.querySelector(".recap") !== recap) showRecap();
}

/** When the control in use goes, the focus passes to the field that took its place, or else to its region. */
function refocus(region, gone) {
  const heir = [...region.querySelectorAll("input")].find((field) => field.name === gone.name);
  region.tabIndex = -1;
  (heir ?? region).focus({ preventScroll: true });
}

/** A new turn brings a player back to the top, where the last one is told, unless they are typing or elsewhere. */
function showRecap() {
  const isAtStation = document.querySelector(".recap") && document.querySelector(".station")?.offsetParent;
  if (isAtStation && !document.activeElement?.matches("input:not([type=range], [type=checkbox]), select")) scrollTo(0, 0);
}

function warn(text) {
  const trouble = document.getElementById("trouble");
  if (trouble.textContent !== text) trouble.textContent = text;
}

export function connect() {
  source?.close();
  clearTimeout(watchdog);
  // A hidden tab lets go of its connection, since a browser allows only a few to one server.
  if (!live || document.hidden) return;
  const expect = (ms) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(connect, ms);
  };
  source = new EventSource(live);
  source.addEventListener("ping", () => expect(SILENCE_MS));
  source.onmessage = ({ data }) => {
    const update = JSON.parse(data);
    show(update.regions);
    warn(update.trouble);
    document.body.dataset.version = version = update.version;
    expect(SILENCE_MS);
  };
  source.onerror = () => {
    source.close();
    warn("Reconnecting to the table…");
    expect(1000);
  };
  expect(SILENCE_MS);
}

document.addEventListener("visibilitychange", connect);
window.addEventListener("online", connect);
window.addEventListener("pageshow", connect);

/** For a page that is not kept live: fetch it again, and bring it up to date in place. */
export async function refresh(url = location.href) {
  const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  morphChildren(document.querySelector("main"), page.querySelector("main"));
  version = Number(page.body.dataset.version);
}

/** Returns the table's answer, or null once the reason has been shown. */
export async function post(url, body) {
  let answer, response;
  try {
    response = await fetch(url, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    answer = await response.json();
  } catch {
    answer = { error: "The table could not be reached, so that may not have been done." };
  }
  notify(answer.error ?? "");
  if (answer.regions) show(answer.regions);
  const here = location.pathname + location.search;
  if (answer.page && answer.page !== here) location.assign(answer.page);
  else if (answer.page || (response?.status === STALE && !live)) await refresh();
  return answer.error ? null : answer;
}

let sending = Promise.resolve();

/** Commands go one at a time, each with the version that was on screen when it was given. */
export function send(element, command) {
  const url = element.closest("[data-api]").dataset.api;
  const body = JSON.stringify({ seen: version, command });
  return (sending = sending.catch(() => {}).then(() => post(url, body)));
}
