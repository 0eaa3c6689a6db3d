// An ordered list of groups, scorers or the like: drag or use the keyboard, switch off, open, add and remove.

import { addButton, announce, fill, h, icon, iconButton } from "./dom.js";
import { form } from "./forms.js";
import { switchInput } from "./inputs.js";
import { showIssues } from "./issues.js";
import { blank, choicesFor, nounOf, resolve, schemaOf } from "./schema.js";
import { setup } from "./server.js";
import { summaryOf, titleOf } from "./words.js";
import { work } from "./work.js";

// Rows stay open by identity, which survives reordering. Undo makes new objects, so there they go by path.
const opened = new WeakSet();
let openBeforeUndo = new Set();
work.on("restore", () => {
  openBeforeUndo = new Set([...document.querySelectorAll(".wf-open")].map((row) => row.dataset.path));
  queueMicrotask(() => openBeforeUndo.clear());
});

export function orderedList(slot, schema) {
  const items = resolve(schema.items);
  const list = slot.as("array");
  const rows = h("ol.wf-rows", { "aria-label": schema.title }, list.children().map((item) => row(item, items)));
  if (setup.mayEdit) {
    Sortable.create(rows, {
      handle: ".wf-handle",
      forceFallback: true, // Mouse and touch events, which behave alike in every browser. Native dragging does not.
      fallbackTolerance: 3,
      onEnd: ({ oldIndex, newIndex }) => move(list.child(oldIndex), newIndex),
    });
  }
  const isFull = list.container.length >= (schema.maxItems ?? Infinity);
  return h("div.wf-list", {}, rows, !list.container.length && h("p.wf-none", {}, `No ${nounOf(items)}s.`), !isFull && adder(list, items));
}

/** Returns where it is now. */
export function shift(slot, to) {
  const count = slot.holder.length;
  if (to < 0 || to >= count || to === slot.key) return slot;
  announce(`Moved to place ${to + 1} of ${count}.`);
  return slot.moveTo(slot.parent, to > slot.key ? to + 1 : to);
}

const move = (slot, to) => work.reshaped({ path: shift(slot, to).path, selector: ".wf-handle" });

function row(slot, items) {
  const node = slot.as("object").container;
  const schema = schemaOf(node, items);
  const title = titleOf(node, schema, items);
  const body = h("div.wf-row-body");
  const opener = h("button.wf-opener", { type: "button", onclick: toggle });
  const onkeydown = (event) => {
    const to = { ArrowUp: slot.key - 1, ArrowDown: slot.key + 1, Home: 0, End: slot.holder.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    move(slot, to);
  };
  const remove = () => {
    slot.remove();
    announce(`Removed ${title}.`);
    work.reshaped({ path: slot.parent.path, selector: ".wf-list > .wf-adder > button" });
  };
  const enabled = schema.properties.enabled;
  const element = h(
    "li.wf-row",
    { "data-path": slot.path },
    h(
      "div.wf-row-head",
      {},
      iconButton("drag_indicator", `Move ${title}`, undefined, { class: "wf-icon wf-handle", title: "Drag, or press ↑ or ↓", onkeydown }),
      h("span.wf-place", {}, slot.key + 1),
      opener,
      enabled && switchInput(slot.child("enabled", enabled.default), { ...enabled, title: `Use ${title}` }),
      iconButton("delete", `Remove ${title}`, remove),
    ),
    body,
  );

  function describe() {
    const words = [h("span.wf-title", {}, titleOf(node, schema, items)), h("span.wf-summary", {}, summaryOf(node, schema))];
    // Left alone unless it differs: replacing it under a pressed mouse button would swallow the click.
    const text = h("span.wf-words", {}, words);
    if (!text.isEqualNode(opener.firstChild)) fill(opener, text, icon("expand_more"));
    element.classList.toggle("wf-off", node.enabled === false);
  }
  function drawBody() {
    const isOpen = opened.has(node);
    const fields = isOpen && form(slot, schema, ["enabled"]);
    fill(body, fields && (fields.childElementCount ? fields : h("p.wf-help", {}, "There is nothing to set.")));
    opener.ariaExpanded = isOpen;
    element.classList.toggle("wf-open", isOpen);
  }
  function toggle() {
    if (!opened.delete(node)) opened.add(node);
    drawBody();
    showIssues(element);
  }
  if (openBeforeUndo.has(slot.path)) opened.add(node);
  work.on("edit", describe, element);
  describe();
  drawBody();
  return element;
}

function adder(list, items) {
  const noun = nounOf(items);
  const text = `Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
  const add = (choice) => () => {
    const node = blank(choice);
    opened.add(node);
    work.reshaped({ path: list.insert(node).path, selector: ".wf-row-body :is(input, select, button)" });
  };
  if (!items.oneOf) return h("div.wf-adder", {}, addButton(text, add(items)));
  const offer = (choice) =>
    h("button.wf-choice", { type: "button", onclick: add(choice) }, h("span.wf-title", {}, choice.title), h("span.wf-help", {}, choice.description));
  const menu = h("div.wf-choices", { hidden: true }, choicesFor(items).map(offer));
  const toggle = ({ currentTarget }) => (currentTarget.ariaExpanded = !menu.toggleAttribute("hidden"));
  return h("div.wf-adder", {}, addButton(text, toggle, { "aria-expanded": "false" }), menu);
}
