// Ages, deadlines and countdowns, by the server's clock: the browser's own may be minutes out.
const HURRY_SECONDS = 10;
let ahead = 0;

export function setClock(serverTime) {
  ahead = Date.parse(serverTime) - Date.now();
}

const secondsTo = (time) => (Date.parse(time) - Date.now() - ahead) / 1000;

function spoken(seconds) {
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.max(0, Math.floor(seconds / size))} ${unit}`;
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showTimes(root) {
  for (const element of root.querySelectorAll("[data-since]")) {
    write(element, spoken(-secondsTo(element.dataset.since)));
  }
  for (const element of root.querySelectorAll("[data-due]")) {
    const left = secondsTo(element.dataset.due);
    write(element, left < 0 ? `${spoken(-left)} overdue` : `Due in ${spoken(left)}`);
    element.classList.toggle("tr-bad", left < 0);
  }
  for (const element of root.querySelectorAll("[data-until]")) {
    const { from, until } = element.dataset;
    const left = secondsTo(until);
    write(element, spoken(Math.ceil(left)));
    if (from) {
      element.style.setProperty("--left", Math.max(0, left / (left - secondsTo(from))));
      element.classList.toggle("tr-bad", left <= HURRY_SECONDS);
    }
  }
}
