// The line in from the table: a WebSocket that brings changed regions, and finds its way back when it is cut.

import { notify, warn } from "./notices.js";
import { show } from "./regions.js";

const SILENCE_MS = 12_000; // the table speaks at least every five seconds
const LATE_MS = 3000;
const LONGEST_WAIT_MS = 300_000;
const SHUT_OUT = 4403;
const { dataset: page } = document.body;
let socket, timer, lostAt;
const RECONNECTING = "Reconnecting to the table… What you see may be out of date.";
const NO_SOCKETS = "The table answers, but a proxy or firewall on the way drops WebSockets, so this page cannot keep up. Try another network, or ask the gamemaster to let them through.";
let failures = 0;
let isBlocked = false;
let toldOfSheet = false;

/** The version of the table that is on screen. */
export const seen = () => Number(page.version);

/** Waits grow with the time spent failing, since a tunnel counts every try. Phones do not all try at once. */
export function waitAfter(failingMs) {
  return Math.min(LONGEST_WAIT_MS, 400 + failingMs / 4) * (1 + Math.random() / 2);
}

export function connect() {
  hangUp();

  socket = new WebSocket(location.origin.replace("http", "ws") + (page.live ?? page.frame));
  toldOfSheet = false;
  socket.onmessage = receive;
  socket.onclose = ({ code, reason }) => (code === SHUT_OUT ? location.reload() : lose(reason));
  timer = setTimeout(lose, SILENCE_MS);
}

function hangUp() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
}

function lose(reason) {
  hangUp();
  lostAt ??= Date.now();
  warn("link", reason || (isBlocked ? NO_SOCKETS : RECONNECTING));
  timer = setTimeout(connect, waitAfter(Date.now() - lostAt));
  if (++failures % 3 === 2) findOutWhy();
}

/** A browser does not tell why a WebSocket was refused. The page itself does. */
async function findOutWhy() {
  const response = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (response?.status === 403 && seen()) location.reload();
  // One answer might be a table that has just come back, so the next try must fail too before this is said.
  isBlocked = Boolean(response?.ok && lostAt);
}

async function receive({ data }) {
  const { regions, version, trouble, pointed, layout } = JSON.parse(data);
  clearTimeout(timer);
  timer = setTimeout(lose, SILENCE_MS);
  if (lostAt) document.dispatchEvent(new Event("reconnected"));
  [lostAt, failures, isBlocked] = [undefined, 0, false];
  warn("link", "");
  if (pointed) document.dispatchEvent(new CustomEvent("pointed", { detail: pointed }));
  if (!regions) return;
  if (layout !== (page.layout ?? "")) return location.reload(); // a battle gave way to a bridge by itself, or the reverse
  warn("table", trouble);
  await show(regions);
  if (page.live) page.version = version;
  document.dispatchEvent(new Event("caughtup"));
}

/** Resolves once the page shows a version that the table has reached. If that is late, the line is dead. */
export function showing(version) {
  return new Promise((resolve) => {
    const late = setTimeout(connect, LATE_MS);
    const check = () => {
      if (page.live && seen() < version) return document.addEventListener("caughtup", check, { once: true });
      clearTimeout(late);
      resolve();
    };
    check();
  });
}

/** Shows the others a spot on the plot, through their event `pointed`. */
export function point(x, y) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ x, y }));
  else notify("The others cannot see that until you are connected again.");
}

/** The table fills a screen's sheets only while one is open, and the list of seats is one of them. */
function tellOfSheet() {
  const sheet = Boolean(document.querySelector(".drawer[open]") ?? document.querySelector(".console #seats")?.parentElement.offsetParent);
  if (sheet !== toldOfSheet && socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ sheet: (toldOfSheet = sheet) }));
}

// Once the event's other listeners have turned to their tab.
for (const type of ["toggle", "updated", "click", "resize"]) addEventListener(type, () => setTimeout(tellOfSheet), true);

const hurry = () => lostAt && !document.hidden && connect();
for (const type of ["visibilitychange", "click"]) document.addEventListener(type, hurry);
addEventListener("online", connect);
addEventListener("offline", () => lose());
addEventListener("pageshow", ({ persisted }) => persisted && connect());
connect();
