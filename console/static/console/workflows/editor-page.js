// The visual editor: a palette, the canvas, the form of what is selected, and a preview.

import { Canvas } from "./canvas.js";
import { announce, byId, fill, h, icon, redraw } from "./dom.js";
import { inspect } from "./inspector.js";
import { plainly, showIssues } from "./issues.js";
import { copy } from "./json.js";
import { shift } from "./lists.js";
import { drawPalette } from "./palette.js";
import { startPreview } from "./preview.js";
import { setup } from "./server.js";
import { settingsCards } from "./settings.js";
import { startToolbar } from "./toolbar.js";
import { listsIn, ownerOf, partsIn, placeOf, tree } from "./tree.js";
import { work } from "./work.js";

const inspector = byId("inspector");
let steps = tree();
let selected = null;

const partAt = (path) => partsIn(steps).find((part) => part.path === path);

/** After a change of shape, with `node` as what is selected wherever it now is. */
function settle(node) {
  selected = partsIn(tree()).find((part) => part.node === node)?.path ?? null;
  const keepsFocus = canvas.element.contains(document.activeElement);
  const before = work.text;
  work.reshaped();
  if (work.text === before) drawCanvas(); // Twins changed places, which is no edit but moves the selection.
  if (selected === null) return;
  canvas.reveal(selected);
  if (keepsFocus) focusStep(selected);
}

const focusStep = (path) => canvas.element.querySelector(`[data-path="${CSS.escape(path)}"] [tabindex]`).focus({ preventScroll: true });

const actions = {
  drop: (list, at, { part, node }) => settle((part ? part.slot.moveTo(list.slot, at) : list.slot.insert(node, at)).value),
  shift: (part, by) => settle(shift(part.slot, part.slot.key + by).value),
  duplicate: (part) => actions.drop(part.list, part.slot.key + 1, { node: copy(part.node) }),
  remove(part) {
    part.slot.remove();
    announce(`Removed ${part.title}.`);
    const { parts, owner } = part.list;
    settle((parts[part.slot.key + 1] ?? parts[part.slot.key - 1] ?? owner)?.node);
  },
};

/** Without a drag: after the selection, or at the end of the nearest list that can hold it. */
function add({ kind, title, node }) {
  const current = partAt(selected);
  let beside = current;
  while (beside && beside.kind !== kind) beside = beside.list.owner;
  const list = beside?.list ?? [...(current?.lists ?? []), ...listsIn(steps)].find((each) => each.kind === kind);
  const before = kind === "Step" && list.parts.at(-1)?.node.step === "assign" ? 1 : 0;
  if (list) actions.drop(list, beside ? beside.slot.key + 1 : list.parts.length - before, { node });
  else actions.drop(steps, 0, { node: kind === "Scorer" ? { step: "score", scorers: [node] } : { step: "prioritize", groups: [node] } });
  announce(`Added ${title}.`);
}

function choose(path) {
  if (path === selected) return;
  selected = path;
  canvas.select(path);
  drawInspector();
  inspector.scrollTop = 0;
}

function drawCanvas() {
  steps = tree();
  if (!partAt(selected)) selected = null;
  canvas.draw(steps, selected);
  canvas.element.classList.toggle("wf-blank", !steps.parts.length && setup.mayEdit);
  canvas.mark(work.issues);
}

function drawInspector(focus) {
  const part = partAt(selected);
  const content = part ? inspect(part, steps, actions) : h("div.wf-whole", { "data-path": "" }, settingsCards(work.root));
  redraw(inspector, () => fill(inspector, content), focus);
  drawIssues();
}

function drawIssues() {
  canvas.mark(work.issues);
  showIssues(inspector, work.issues.filter((issue) => (ownerOf(issue, steps)?.path ?? null) === selected));
  const line = (issue) => {
    const owner = ownerOf(issue, steps);
    const onclick = () => {
      choose(owner?.path ?? null);
      if (owner) canvas.reveal(owner.path);
    };
    const words = h("span", {}, h("b", {}, `${placeOf(issue, steps)}: `), plainly(issue));
    return h("li", {}, h(`button.tr-${issue.tone}`, { type: "button", onclick }, icon(issue.tone === "bad" ? "error" : "warning"), words));
  };
  fill(byId("issues"), work.issues.map(line));
}

function onCanvasKey(event) {
  const part = partAt(event.target.closest("[data-path]")?.dataset.path);
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!part) return;
  if (event.key === "Enter" || event.key === " ") {
    choose(part.path);
    inspector.querySelector(".wf-form :is(input, select, button), button:enabled")?.focus();
  } else if (by && event.altKey && setup.mayEdit) {
    actions.shift(part, by);
  } else if (by) {
    const parts = partsIn(steps);
    focusStep((parts[parts.indexOf(part) + by] ?? part).path);
  } else if (["Delete", "Backspace"].includes(event.key) && setup.mayEdit) {
    actions.remove(part);
  } else return;
  event.preventDefault();
}

function start() {
  drawCanvas();
  canvas.fit(true);
  drawInspector();
  work.on("edit", drawCanvas);
  work.on("reshape", drawInspector);
  work.on("review", drawIssues);
  canvas.element.addEventListener("keydown", onCanvasKey);
  canvas.element.addEventListener("focusin", ({ target }) => {
    if (target.matches("[tabindex]:focus-visible")) canvas.reveal(target.closest("[data-path]").dataset.path);
  });
  byId("zoom-in").addEventListener("click", () => canvas.zoom(true));
  byId("zoom-out").addEventListener("click", () => canvas.zoom(false));
  byId("zoom-fit").addEventListener("click", () => canvas.fit());
  byId("show-settings").addEventListener("click", () => choose(null));
  if (setup.mayEdit) drawPalette(byId("palette"), { ondrag: (event, item) => canvas.drag(event, item), onpress: add });
  startPreview();
  startToolbar();
}

const canvas = new Canvas(byId("canvas"), {
  ondrop: actions.drop,
  onready: start,
  onselect(path) {
    if (path === selected) return;
    choose(path);
    if (path !== null) focusStep(path); // The library keeps a click from moving the focus.
  },
});
