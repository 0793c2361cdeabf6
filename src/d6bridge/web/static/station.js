// A player's screens: their tabs and sheets, and picking a target on the plot.

const { body } = document;
const all = (selector) => [...document.querySelectorAll(selector)];
let station = sessionStorage.getItem("station");
let turn;
let isOver = false;
let hasBegun = true;

/** Shows the chosen tab, and marks on the plot whatever its station has picked. */
function paint() {
  const result = document.querySelector("[data-result]");
  if (result && !isOver) body.dataset.tab = "bridge";
  isOver = Boolean(result);
  const screens = all("#stations > *");
  const shown = screens.find(({ id }) => id === station) ?? screens[0];
  for (const other of screens) other.hidden = other !== shown;
  // Someone with no station is choosing seats, and goes on choosing until they are done or the battle begins.
  const wasWaiting = !hasBegun;
  hasBegun = !document.querySelector("[data-unbegun]");
  if (shown && wasWaiting && hasBegun && body.dataset.tab === "crew") body.dataset.tab = "bridge";
  if (!shown && !isOver && body.matches('.console[data-tab="bridge"]')) body.dataset.tab = "crew";
  for (const tab of all("nav button[data-tab]")) {
    const isShown = tab.dataset.tab === body.dataset.tab && (tab.dataset.station ?? shown?.id) === shown?.id;
    tab.setAttribute("aria-pressed", isShown);
  }
  if (document.querySelector("#briefing > *")) body.dataset.briefing ??= "unread";
  else delete body.dataset.briefing;
  body.toggleAttribute("data-seated", Boolean(shown));
  const picks = contacts();
  for (const unit of all("#plot [data-unit]")) {
    const button = picks.get(unit.dataset.unit);
    unit.classList.toggle("pickable", Boolean(button));
    unit.classList.toggle("picked", button?.getAttribute("aria-pressed") === "true");
  }
}

function contacts() {
  const inView = all("#stations [data-contact]").filter((name) => !name.closest("[hidden]"));
  return new Map(inView.map((name) => [name.dataset.contact, name.closest("button")]));
}

function closeSheets() {
  for (const sheet of all(".drawer[open]")) sheet.open = false;
}

function turnTo(tab, id = station) {
  body.dataset.tab = tab;
  sessionStorage.setItem("station", (station = id));
  closeSheets();
  paint();
  document.querySelector(".console > main")?.scrollTo(0, 0);
}

// A new turn starts at the top, where the last one's result is.
document.addEventListener("updated", () => {
  const [before, now] = [turn, (turn = document.querySelector("[data-playback]")?.dataset.turn)];
  if (before && now !== before && body.matches(".console")) turnTo(body.dataset.tab, all("#stations > *")[0]?.id);
  else paint();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeSheets());

document.addEventListener("click", ({ target }) => {
  const { tab, station: id, next } = target.closest("button")?.dataset ?? {};
  if (tab || next) turnTo(tab ?? "bridge", next ?? id);
  if (target.matches(".briefed")) body.dataset.briefing = "read";
  contacts().get(target.closest("#plot [data-unit]")?.dataset.unit)?.click();
});

paint();
