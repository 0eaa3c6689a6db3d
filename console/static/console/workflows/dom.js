// Elements are built from nodes and text, never from markup, so users' text stays text.

import { setup } from "./server.js";

export const byId = (id) => document.getElementById(id);

/** `h("button.wf-icon", {onclick}, "text")`. Children that are false or missing are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const icon = (name) => h("span.material-symbols-outlined", { "aria-hidden": "true" }, name);

// Buttons change things, so someone who may only read gets none, and their inputs are disabled.
export const iconButton = (name, label, onclick, attributes = {}) =>
  setup.mayEdit && h("button.wf-icon", { type: "button", "aria-label": label, title: label, onclick, ...attributes }, icon(name));

export const addButton = (text, onclick, attributes = {}) =>
  setup.mayEdit && h("button.wf-add", { type: "button", onclick, ...attributes }, icon("add"), text);

export const input = (label, attributes) =>
  h("input.tr-input", { "aria-label": label, disabled: !setup.mayEdit, autocomplete: "off", ...attributes });

export function checkbox(label, checked, onchange, role) {
  const attributes = { type: "checkbox", role, "aria-label": label, checked, disabled: !setup.mayEdit };
  return h(role ? "input.wf-switch" : "input", { ...attributes, onchange: (event) => onchange(event.target.checked) });
}

/** Choices are [value, text, group]. A value that is not among them is shown all the same, never swapped for one. */
export function select(label, choices, current, onchange, prompt = "Choose…") {
  const listed = choices.some(([value]) => value === current);
  const all = listed ? choices : [[current, current === undefined ? prompt : String(current)], ...choices];
  const element = h("select.tr-input", { "aria-label": label, disabled: !setup.mayEdit });
  element.addEventListener("change", () => onchange(all[element.value][0]));
  all.forEach(([value, text, group], at) => {
    if (group && element.lastChild?.label !== group) element.append(h("optgroup", { label: group }));
    const option = h("option", { value: at, selected: value === current, disabled: value === undefined && !listed }, text);
    (group ? element.lastChild : element).append(option);
  });
  return element;
}

export const announce = (text) => (byId("announcer").textContent = text);

export function showTrouble(error) {
  byId("trouble").hidden = !error;
  byId("trouble").textContent = error?.message ?? "";
}

const CONTROLS = "input, select, button, [tabindex]";
const nameOf = (control) => `${control.closest("[data-path]")?.dataset.path} ${control.ariaLabel ?? control.textContent}`;

/** Keeps the keyboard's place: on what `focus`, {path, selector}, names, or else on the same control. */
export function redraw(root, draw, focus) {
  const was = root.contains(document.activeElement) && nameOf(document.activeElement);
  draw();
  const within = focus && root.querySelector(`[data-path="${CSS.escape(focus.path)}"]`);
  const target = within
    ? within.querySelector(focus.selector ?? CONTROLS)
    : was && [...root.querySelectorAll(CONTROLS)].find((control) => nameOf(control) === was);
  if (target) target.focus({ preventScroll: !within });
}
