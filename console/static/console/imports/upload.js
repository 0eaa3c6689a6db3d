// Sends the form without leaving the page, because a new page would forget the chosen file.
const form = document.getElementById("upload");
const result = document.getElementById("result");
const busy = document.getElementById("busy");
let latest = 0;

function setBusy(action) {
  form.setAttribute("aria-busy", Boolean(action));
  busy.textContent = { check: "Checking…", import: "Importing…" }[action] ?? "";
  // Checks may overtake each other, but nothing may overtake an import.
  for (const control of form.elements) control.disabled = action === "import";
}

async function send(action) {
  if (!form.elements.file.files.length) return;
  const body = new FormData(form);
  const mapped = body.getAll("map").filter(Boolean);
  body.delete("map");
  for (const mapping of mapped) body.append("map", mapping);
  body.set("action", action);
  const turn = ++latest;
  setBusy(action);
  let answer = null;
  try {
    const response = await fetch(location.href, { method: "POST", body });
    answer = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("result");
  } catch {
    // Told below. A browser also refuses to send a file that has changed since it was chosen.
  }
  if (turn !== latest) return;
  setBusy(null);
  const focused = document.activeElement.getAttribute("aria-label");
  result.replaceChildren(...(answer?.childNodes ?? [failure()]));
  [...result.querySelectorAll("select")].find((list) => list.getAttribute("aria-label") === focused)?.focus();
  if (/“(Replace values|Sheet|Encoding|Time zone)”/.test(result.textContent)) document.getElementById("options").open = true;
}

function failure() {
  const note = document.createElement("p");
  note.className = "tr-note tr-bad";
  note.textContent = "No answer came. Reload the page and choose the file again: importing twice is safe.";
  return note;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.submitter.value);
});
// So that choosing the same file again, after mending it, counts as a change.
form.elements.file.addEventListener("click", (event) => (event.target.value = ""));
form.addEventListener("change", (event) => {
  // Captured and stopped, or Unfold would write the file's name into the nearest text box.
  event.stopPropagation();
  if (["file", "sheet", "encoding"].includes(event.target.name)) result.replaceChildren();
  if (event.target.name === "file") form.elements.order.value = "";
  send("check");
}, { capture: true });
result.addEventListener("click", (event) => {
  if (!event.target.dataset.order) return;
  form.elements.order.value = event.target.dataset.order;
  send("check");
});
