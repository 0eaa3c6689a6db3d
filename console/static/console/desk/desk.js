// The server draws the desk. This sends what the agent does, and asks again whenever their stream has news.
import { setClock, showTimes } from "./times.js";

const POLL_SECONDS = 3; // While the stream is down.
const REQUEST_SECONDS = 15;
const NOTICE_SECONDS = 6;
const NEWS = {
  assignment: "offered assigned completed released declined expired requeued transferred paused cancelled",
  agent: "updated status_changed",
  ticket: "updated",
};

const [work, notice, connection] = ["work", "notice", "connection"].map((id) => document.getElementById(id));
const pageTitle = document.title;
const after = (seconds) => Date.now() + seconds * 1000;

let requests = Promise.resolve();
let shownHtml = "";
let acting = false;
let refreshQueued = false;
let reachable = true;
let stream = null;
let [refreshAt, connectAt, noticeUntil] = [0, 0, 0];

async function post(url, body) {
  const response = await fetch(url, {
    method: "POST",
    body,
    headers: { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value },
    signal: AbortSignal.timeout(REQUEST_SECONDS * 1000),
  });
  // The login has ended, or another tab has renewed it.
  if (response.redirected || response.status === 403) location.reload();
  return response.json();
}

// One at a time, so that an older picture never replaces a newer one.
function inTurn(request) {
  requests = requests.then(request).then(
    () => (reachable = true),
    () => {
      reachable = false;
      refreshAt = after(POLL_SECONDS);
    },
  );
  return requests;
}

function tell(text, refused = false) {
  notice.textContent = text;
  notice.classList.toggle("desk-refused", refused);
  noticeUntil = after(NOTICE_SECONDS);
}

function show(desk) {
  setClock(desk.now);
  refreshAt = after(isLive() ? desk.beatSeconds : Math.min(desk.beatSeconds, POLL_SECONDS));
  for (const button of document.querySelectorAll(".desk-status button")) {
    button.ariaPressed = button.value === desk.status;
  }
  if (desk.html !== shownHtml) swap((shownHtml = desk.html));
  if (desk.notice) tell(desk.notice, desk.refused);
}

function swap(html) {
  const focused = document.activeElement.id;
  const opened = [...work.querySelectorAll("details[open]")].map((details) => details.id);
  work.innerHTML = html;
  for (const link of work.querySelectorAll("a")) link.target = "_blank"; // Leaving would close the desk.
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  document.getElementById(focused)?.focus({ preventScroll: true });
  showTimes(work);
  const offer = work.querySelector("[data-offer]");
  document.title = offer ? `● Offer: ${offer.dataset.offer}` : pageTitle;
}

function refresh() {
  if (refreshQueued) return;
  refreshQueued = true;
  refreshAt = Infinity;
  inTurn(async () => {
    refreshQueued = false;
    show(await post(work.dataset.refresh));
  });
}

const isLive = () => stream?.readyState === EventSource.OPEN;

// A pass is good for a minute, so EventSource's own retry would be refused: each connection gets a new one.
async function connect() {
  connectAt = Infinity;
  try {
    stream = new EventSource((await post(work.dataset.stream)).url);
  } catch {
    connectAt = after(POLL_SECONDS);
    return;
  }
  let wasOpen = false;
  stream.addEventListener("open", () => {
    wasOpen = true;
    refresh();
  });
  stream.addEventListener("error", () => {
    stream.close();
    connectAt = after(wasOpen ? Math.random() : POLL_SECONDS * (1 + Math.random()));
    if (wasOpen) refresh();
  });
  for (const [family, names] of Object.entries(NEWS)) {
    for (const name of names.split(" ")) stream.addEventListener(`${family}.${name}`, refresh);
  }
}

function tick() {
  const now = Date.now();
  if (now >= refreshAt) refresh();
  if (now >= connectAt) connect();
  if (now >= noticeUntil) notice.textContent = "";
  connection.hidden = reachable;
  document.body.dataset.live = isLive();
  showTimes(work);
}

// The second click of a double click would land on the next ticket's button, which has moved into its place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-act] button")) event.preventDefault();
});

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!form.matches("[data-act]")) return;
  event.preventDefault();
  if (acting) return;
  acting = button.ariaBusy = true;
  notice.textContent = "";
  const body = new FormData(form, button);
  const url = button.getAttribute("formaction") ?? form.action;
  await inTurn(async () => show(await post(url, body)));
  if (!reachable) tell("The router did not answer. Check the ticket, and try again.", true);
  acting = button.ariaBusy = false;
});

new Worker(work.dataset.clock).addEventListener("message", tick);
// A tab that holds a lock is not frozen to save energy, which would silence its heartbeats.
navigator.locks?.request("desk", { mode: "shared" }, () => new Promise(() => {}));
tick();
