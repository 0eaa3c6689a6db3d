// Keeps the operations view current, changing only what differs so that the reader keeps their place.
import { drawCharts } from "./operations-charts.js";

const EVERY_MS = 10_000;
const root = document.getElementById("operations");
const live = document.getElementById("live");
const pause = document.getElementById("pause");
let timer;
let latest = 0;

const isPaused = () => pause.getAttribute("aria-pressed") === "true";

function report(text, tone) {
  if (live.textContent !== text) live.textContent = text;
  live.className = `op-live tr-${tone}`;
}

function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  // Chart.js owns a canvas, and the reader owns an open list or panel.
  if (old.matches("canvas, select:focus")) return;
  if (old.matches("details")) fresh.open = old.open;
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const [had, has] = [[...old.childNodes], [...fresh.childNodes]];
  has.forEach((child, at) => (had[at] ? patch(had[at], child) : old.append(child)));
  had.slice(has.length).forEach((child) => child.remove());
}

async function refresh() {
  clearTimeout(timer);
  const turn = ++latest;
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(30_000) });
    if (response.redirected) return location.reload(); // The login has ended.
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (turn !== latest) return;
    patch(root, page.getElementById("operations"));
    drawCharts(root);
    report(...(isPaused() ? ["Frozen", "neutral"] : ["Live", "good"]));
  } catch {
    report("Out of date: trying again", "bad");
  }
  schedule();
}

function schedule() {
  clearTimeout(timer);
  if (!isPaused() && !document.hidden) timer = setTimeout(refresh, EVERY_MS);
}

root.addEventListener("change", ({ target }) => {
  const url = new URL(location);
  url.searchParams.set(target.name, target.value);
  history.replaceState(null, "", url);
  refresh();
});

pause.addEventListener("click", () => {
  pause.setAttribute("aria-pressed", !isPaused());
  if (!isPaused()) return refresh();
  latest++;
  report("Frozen", "neutral");
  schedule();
});

document.addEventListener("visibilitychange", () => (document.hidden || isPaused() ? schedule() : refresh()));
// The theme is a class on the page, and a canvas does not follow it by itself.
new MutationObserver(() => drawCharts(root)).observe(document.documentElement, { attributeFilter: ["class"] });

drawCharts(root);
schedule();
