// The drawing, on sequential-workflow-designer. It is only a view: a drop is refused, made in the workflow, and drawn.

import { h, icon, redraw } from "./dom.js";
import { innermost } from "./issues.js";
import { setup } from "./server.js";

const { Designer, Dom, RectPlaceholder, Vector, getAbsolutePosition } = sequentialWorkflowDesigner;

const CARD = { width: 272, height: 46 };
const GAP = { width: 200, height: 18 };
// Small, since the library takes the first gap that the dragged thing overlaps.
const GHOST = { width: 140, height: 28 };
const REACH = 8;
const LABEL_LENGTH = 56;
const SMALLEST_READABLE_SCALE = 0.85;
const MARGIN = 24;
const EDGE_PAN = { zone: 12, step: 12, everyMs: 30 };
const ICONS = {
  PriorityGroup: "layers", Scorer: "functions", if: "alt_route", prioritize: "low_priority", fetch: "inbox", score: "leaderboard",
  assign: "person_check", set: "sell", wait: "schedule", emit: "campaign", remote: "cloud",
};

export const iconOf = (kind, node) => icon((Object.hasOwn(ICONS, node.step) ? ICONS[node.step] : ICONS[kind]) ?? "extension");

export class Canvas {
  #lists = new WeakMap();
  #parts = new Map();
  #dragged = null;
  #api;

  /** `ondrop(list, at, {part} or {node})` for something moved or new; `onselect(path or null)`. */
  constructor(element, { ondrop, onselect, onready }) {
    this.element = element;
    const drop = (step, sequence, at) => {
      ondrop(this.#lists.get(sequence), at, { part: this.#parts.get(step.id), node: step.properties.node });
      return false;
    };
    this.designer = Designer.create(element, { properties: {}, sequence: [] }, {
      theme: "router",
      isReadonly: !setup.mayEdit,
      steps: { canInsertStep: drop, canMoveStep: (from, step, sequence, at) => drop(step, sequence, at) },
      toolbox: false, editors: false, controlBar: false, contextMenu: false, keyboard: false,
      extensions: [this.#extension()],
    });
    this.designer.onSelectedStepIdChanged.subscribe((path) => this.#dragged || onselect(path));
    // The library centres the drawing just after it says that it is ready. Labels are measured, so fonts come first.
    this.designer.onReady.subscribe(() => document.fonts.load("600 12px Inter").finally(() => setTimeout(onready)));
    new ResizeObserver(() => this.#api.workspace.updateCanvasSize()).observe(element);
  }

  draw(steps, selected) {
    this.#parts.clear();
    const before = this.#api.workspace.getRootComponentSize();
    this.designer.getDefinition().sequence = this.#sequence(steps);
    redraw(this.element, () => this.designer.updateRootComponent());
    this.select(selected);
    const widening = this.#api.workspace.getRootComponentSize().x - before.x;
    this.#pan((-widening * this.designer.getViewport().scale) / 2, 0);
  }

  select(path) {
    if (path === null) this.designer.clearSelectedStep();
    else this.designer.selectStepById(path);
  }

  mark(issues) {
    const drawn = [...this.element.querySelectorAll("[data-step-id]")];
    for (const each of drawn) delete each.dataset.issue;
    for (const issue of issues) {
      const step = innermost(drawn, issue.path, (each) => each.dataset.stepId);
      if (step) step.dataset.issue ??= issue.tone;
    }
  }

  /** Starts to drag something new, from a mouse press in the palette. */
  drag(event, { kind, title, node }) {
    const step = { componentType: "task", type: "new", name: title, properties: { kind, node } };
    this.#api.toolbox.tryDrag(new Vector(event.pageX, event.pageY), step);
  }

  zoom(closer) {
    this.#api.viewport.zoom(closer);
  }

  /** With `readable`, a long workflow runs off the bottom instead of shrinking out of sight. */
  fit(readable = false) {
    const [room, size] = [this.#api.workspace.getCanvasSize(), this.#api.workspace.getRootComponentSize()];
    const toFit = (axis) => (room[axis] - 2 * MARGIN) / size[axis];
    const scale = Math.min(1, toFit("x"), Math.max(toFit("y"), readable ? SMALLEST_READABLE_SCALE : 0));
    if (scale > 0) this.designer.setViewport({ position: new Vector((room.x - size.x * scale) / 2, MARGIN), scale });
  }

  /** Pans just enough to bring a step into view. */
  reveal(path) {
    const box = this.element.querySelector(`[data-path="${CSS.escape(path)}"] [tabindex]`).getBoundingClientRect();
    const room = this.element.getBoundingClientRect();
    const beyond = (start, end) => Math.max(0, room[start] + MARGIN - box[start]) - Math.max(0, box[end] + MARGIN - room[end]);
    this.#pan(beyond("left", "right"), beyond("top", "bottom"));
  }

  #sequence(list) {
    const sequence = list.parts.map((part) => {
      this.#parts.set(part.path, part);
      const name = part.title.length > LABEL_LENGTH ? `${part.title.slice(0, LABEL_LENGTH)}…` : part.title;
      const step = { id: part.path, type: part.kind, name, properties: { kind: part.kind } };
      const [first, second] = part.lists.map((each) => this.#sequence(each));
      if (second) return { ...step, componentType: "switch", branches: { Then: first, Otherwise: second } };
      return { ...step, componentType: first ? "container" : "task", sequence: first };
    });
    this.#lists.set(sequence, list);
    return sequence;
  }

  #extension() {
    return {
      steps: [{ componentType: "task", createComponentView: (parent, { step }) => cardView(parent, this.#parts.get(step.id)) }],
      stepComponentViewWrapper: { wrap: (view, { step }) => decorate(view, this.#parts.get(step.id)) },
      placeholder: {
        gapSize: new Vector(GAP.width, GAP.height),
        createForGap: (...place) => this.#gap(...place),
        createForArea() {}, // Must exist, but is only for folders, which workflows do not have.
      },
      draggedComponent: {
        create: (layer, step) => {
          this.#dragged = step.properties.kind;
          layer.append(h("div.wf-ghost", {}, step.name));
          const panning = setInterval(() => this.#panAtEdge(layer.getBoundingClientRect()), EDGE_PAN.everyMs);
          const destroy = () => {
            clearInterval(panning);
            this.#dragged = null;
          };
          return { ...GHOST, destroy };
        },
      },
      wheelController: { create: () => ({ onWheel: (event) => this.#wheel(event) }) },
      uiComponents: [{ create: (root, api) => ((this.#api = api), { destroy() {} }) }],
    };
  }

  #pan(x, y) {
    const { position, scale } = this.designer.getViewport();
    this.designer.setViewport({ position: position.add(new Vector(x, y)), scale });
  }

  #wheel(event) {
    if (event.ctrlKey || event.metaKey) this.zoom(event.deltaY < 0);
    else this.#pan(-event.deltaX, -event.deltaY);
  }

  /** Holding something at the top or bottom edge brings the rest of a long workflow into reach. */
  #panAtEdge(ghost) {
    const [x, y] = [ghost.x + GHOST.width / 2, ghost.y + GHOST.height / 2];
    const room = this.element.getBoundingClientRect();
    const drawing = this.element.querySelector(".sqd-root-start-stop").getBoundingClientRect();
    if (x < room.left || x > room.right) return;
    if (y < room.top + EDGE_PAN.zone && drawing.top < room.top) this.#pan(0, EDGE_PAN.step);
    if (y > room.bottom - EDGE_PAN.zone && drawing.bottom > room.bottom) this.#pan(0, -EDGE_PAN.step);
  }

  /** A gap opens only for the kind of thing that its list holds. */
  #gap(parent, sequence, at) {
    const gap = RectPlaceholder.create(parent, new Vector(GAP.width, GAP.height), 0, sequence, at, { radius: 6 });
    const list = this.#lists.get(sequence);
    const fits = () => list?.kind === this.#dragged;
    if (list) gap.view.g.dataset.gap = `${list.slot.path}[${at}]`;
    gap.setIsVisible = (visible) => gap.view.setIsVisible(visible && fits());
    gap.getClientRect = () => {
      const { x, y, width, height } = gap.view.rect.getBoundingClientRect();
      const reach = REACH * this.designer.getViewport().scale - GHOST.height / 2 + height / 2;
      return fits() ? new DOMRect(x, y - reach, width, height + 2 * reach) : new DOMRect();
    };
    return gap;
  }
}

function cardView(parent, part) {
  const g = Dom.svg("g", { class: "sqd-step-task", "data-step-id": part.path });
  const frame = Dom.svg("foreignObject", CARD);
  const words = h("span.wf-words", {}, h("span.wf-title", {}, part.title), h("span.wf-summary", {}, part.summary));
  const card = h(`div.wf-card.wf-kind-${part.kind}`, { title: `${part.title}\n${part.summary}` }, iconOf(part.kind, part.node), words);
  card.classList.toggle("wf-unused", part.node.enabled === false);
  frame.append(card);
  g.append(frame);
  parent.append(g);
  return {
    g,
    ...CARD,
    joinX: CARD.width / 2,
    sequenceComponents: null,
    placeholders: null,
    hasOutput: true,
    getClientPosition: () => getAbsolutePosition(frame),
    resolveClick: (click) => g.contains(click.element) || null,
    setIsDragging() {},
    setIsDisabled: (disabled) => g.classList.toggle("sqd-disabled", disabled),
    setIsSelected: (selected) => card.classList.toggle("sqd-selected", selected),
  };
}

/** Gives any step a place in the tab order, and a badge that `mark` can show. */
function decorate(view, part) {
  const handle = view.g.querySelector(":scope > foreignObject > div, :scope > .sqd-label-primary");
  Dom.attrs(handle, { tabindex: 0, role: "button", "aria-label": part.title });
  view.g.dataset.path = part.path;
  view.g.prepend(handle.closest("foreignObject") ?? handle); // Before what it holds, in the tab order too.
  const badge = Dom.svg("g", { class: "wf-mark", transform: `translate(${view.width - 3}, 3)`, "aria-hidden": "true" });
  badge.append(Dom.svg("circle", { r: 9 }), Object.assign(Dom.svg("text"), { textContent: "!" }));
  view.g.append(badge);
  return view;
}
