import { guardUnsaved } from "./dom.js";

const form = document.getElementById("matrix-form"); // Absent for those who may only look.
const values = [...document.querySelectorAll("#matrix [data-value]")].map((head) => head.dataset.value);

const cells = [...document.querySelectorAll("#matrix [data-set]")].flatMap((row) =>
  [...row.querySelectorAll("[data-cell]")].map((button, column) => ({
    button,
    column,
    agent: row.parentElement.dataset.agent,
    set: Number(row.dataset.set) || null,
    saved: button.dataset.cell,
    locked: "team" in row.dataset && button.dataset.cell !== "",
    label: `${row.parentElement.dataset.name}, set ${row.sectionRowIndex + 1}: ${column ? values[column] : "any"}`,
  })),
);

const stateOf = (cell) => cell.button.dataset.cell;
const changes = () => cells.filter((cell) => stateOf(cell) !== cell.saved);

function paint(cell, state) {
  const level = Number(state);
  cell.button.dataset.cell = state;
  cell.button.classList.toggle("mx-changed", state !== cell.saved);
  cell.button.classList.toggle("mx-team", cell.locked);
  Object.assign(cell.button, {
    textContent: level || "",
    ariaPressed: String(state !== ""),
    ariaLabel: level ? `${cell.label}, level ${level}` : cell.label,
    disabled: !form || cell.locked,
  });
}

/** Gives the cells the chosen tick or level, or clears them if they all have it. A plain tick keeps a level. */
function toggle(chosen) {
  const brush = form.brush.value;
  const has = (cell) => (brush === "held" ? stateOf(cell) !== "" : stateOf(cell) === brush);
  const lacking = chosen.filter((cell) => !has(cell));
  if (lacking.length) lacking.forEach((cell) => paint(cell, brush === "held" ? cell.saved || brush : brush));
  else chosen.forEach((cell) => paint(cell, ""));
  const count = changes().length;
  form.save.disabled = !count;
  form.pending.value = count ? `${count} unsaved change${count > 1 ? "s" : ""}` : "";
}

/** A column's cells, less the team rows of agents who have a set of their own or the value already. */
function column(at) {
  const byAgent = Map.groupBy(cells.filter((cell) => cell.column === at), (cell) => cell.agent);
  return [...byAgent.values()].flatMap((theirs) => {
    const own = theirs.filter((cell) => !cell.button.closest("[data-team]"));
    return own.length || theirs.some((cell) => cell.locked) ? own : theirs;
  });
}

cells.forEach((cell) => paint(cell, cell.saved));

if (form) {
  for (const cell of cells) cell.button.addEventListener("click", () => toggle([cell]));
  for (const filler of document.querySelectorAll("[data-fill]")) {
    filler.addEventListener("click", () => toggle(column(Number(filler.dataset.fill))));
  }
  form.addEventListener("submit", () => {
    const agents = Object.create(null);
    for (const cell of changes()) {
      const state = stateOf(cell);
      (agents[cell.agent] ??= []).push({ skill_set: cell.set, value: values[cell.column], held: state !== "", level: Number(state) || null });
    }
    form.edits.value = JSON.stringify({ agents });
  });
  guardUnsaved(form, () => changes().length);
}
