// The line out to the table. A request is sent until it is answered, and carries a key so that it is done only once.

import { connect, seen, showing, waitAfter } from "./live.js";
import { ask, carryNotice, notify, warn } from "./notices.js";
import { show, showPage } from "./regions.js";

const PATIENCE_MS = 2000;
const STALE = 409;
const BAD_GATEWAY = 502; // from here up, a proxy is speaking for a table that it cannot reach
const { dataset: page } = document.body;
const failing = new Set();

/** Fetches until the table itself answers. A try that outlasts `patience` is dropped, and the next gets longer. */
async function reach(url, options, patience) {
  const began = Date.now();
  for (;;) {
    const attempt = new AbortController();
    const timer = patience && setTimeout(() => attempt.abort(), patience + (Date.now() - began) / 2);
    try {
      const response = await fetch(url, { ...options, signal: attempt.signal });
      const isJson = response.headers.get("Content-Type") === "application/json";
      if (response.status >= BAD_GATEWAY && !isJson) throw new Error(response.statusText);
      const text = await response.text();
      if (failing.delete(options) && !failing.size) warn("request", "");
      return { status: response.status, text, isJson };
    } catch {
      failing.add(options);
      warn("request", "Not saved yet: the table is not answering. Still trying…");
      if (!attempt.signal.aborted) await pause(waitAfter(Date.now() - began));
    } finally {
      clearTimeout(timer);
    }
  }
}

function pause(ms) {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    for (const type of ["reconnected", "click"]) document.addEventListener(type, resolve, { once: true });
  });
}

let refreshes = 0;
let newestShown = 0;

/** For what is not kept live: fetch the page again, and bring it up to date in place. */
export async function refresh() {
  const number = ++refreshes;
  const { text } = await reach(location.href, {}, 2 * PATIENCE_MS);
  const fresh = new DOMParser().parseFromString(text, "text/html");
  if (number < newestShown) return;
  if (!fresh.body.dataset.version) return location.reload();
  newestShown = number;
  await showPage(fresh);
  const { live, version } = fresh.body.dataset;
  if (!live) page.version = version;
  else if (live !== page.live) {
    page.live = live;
    connect();
  }
}

async function exchange(url, body, patience) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
  const { status, text, isJson } = await reach(url, { method: "POST", headers, body }, patience);
  const answer = isJson ? JSON.parse(text) : { error: "That did not reach the table, so it was not done." };
  if (answer.error && !answer.question) notify(answer.error);
  if (answer.regions) {
    await show(answer.regions);
    document.getElementById(Object.keys(answer.regions)[0])?.scrollIntoView({ block: "nearest" });
  }
  if (answer.token) connect(); // as someone new
  if (answer.notice) notify(answer.notice);
  if (answer.page) await open(answer.page);
  else if (answer.repeated || (status === STALE && (!page.live || url.endsWith("/prepare")))) await refresh();
  return answer;
}

/** The same page under a new name is brought up to date in place, so that nothing being typed is lost. */
async function open(url) {
  if (new URL(url, location).pathname !== location.pathname) return carryNotice(), location.assign(url);
  if (url === location.pathname && page.live) return;
  history.replaceState(null, "", url);
  await refresh();
}

/** Marks a control from its tap until the result is on screen. Gives the table's answer, or null for a refusal. */
async function pending(control, answering) {
  const count = (step) => {
    const taps = Number(control.getAttribute("data-pending")) + step;
    if (taps) control.setAttribute("data-pending", taps);
    else control.removeAttribute("data-pending");
  };
  notify("");
  count(+1);
  const answer = await answering;
  await showing(answer.version);
  count(-1);
  return answer.error ? null : answer;
}

/** For a paste or a file, which may take as long as it needs and holds up no tap. */
export function post(url, body, control = document.body) {
  return pending(control, exchange(url, body, body.length < 1000 && PATIENCE_MS));
}

const queue = [];
let sending = Promise.resolve();

/** Commands go in the order given, each with the version that was on screen at the time. A refusal ends its tap. */
export function send(control, ...commands) {
  const isImpatient = JSON.stringify(queue.findLast((tap) => tap.control === control)?.commands) === JSON.stringify(commands);
  if (isImpatient && !control.closest("[data-repeats]")) return Promise.resolve(null);
  const tap = { control, commands, seen: seen(), url: control.closest("[data-api]").dataset.api };
  queue.push(tap);
  sending = sending.then(() => carryOut(tap)).catch(failed).finally(() => queue.shift());
  return pending(control, sending);
}

async function carryOut({ control, commands, seen, url }) {
  const before = namesIn(control);
  let answer = {};
  for (const command of commands) {
    const give = (sure) => exchange(url, JSON.stringify({ seen, command, sure }), PATIENCE_MS);
    answer = await give(url.endsWith("/act") ? false : undefined);
    if (answer.question && (await ask(answer.error))) answer = await give(true);
    if (answer.error) break;
    seen = answer.version ?? seen;
  }
  if (answer.page) followRenaming(before, namesIn(control));
  return answer;
}

function failed(error) {
  reportError(error);
  return { error };
}

const namesIn = (control) => JSON.parse(control.dataset.set ?? "{}");

/** A field that renamed its own scenario or ship comes back naming the new one. So must the taps made meanwhile. */
function followRenaming(before, after) {
  for (const command of queue.flatMap((tap) => tap.commands)) {
    for (const [key, name] of Object.entries(before)) if (command[key] === name) command[key] = after[key];
  }
}

/** A link waits for the taps before it, which may also change where it leads. */
document.addEventListener("click", async (event) => {
  const link = event.target.closest?.("a[href]:not([target])");
  if (!link || !queue.length || failing.size || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await sending;
  location.assign(link.href);
});

addEventListener("beforeunload", (event) => queue.length && failing.size && event.preventDefault());
