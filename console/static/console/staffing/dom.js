/** An element. Children that are strings become text, never markup. */
export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function icon(name) {
  return el("span", { className: "material-symbols-outlined", ariaHidden: "true" }, name);
}

export function button(label, iconName, onclick) {
  return el("button", { type: "button", className: "tr-button tr-small st-edit", onclick }, icon(iconName), label);
}

export function iconButton(label, iconName, onclick) {
  const properties = { type: "button", className: "st-icon st-edit", title: label, ariaLabel: label, onclick };
  return el("button", properties, icon(iconName));
}

export function select(choices, value, properties) {
  const options = choices.map(([key, label]) => el("option", { value: key, selected: key === value }, label));
  return el("select", properties, ...options);
}

/** Asks before the person leaves the page, other than by submitting `form`. */
export function guardUnsaved(form, hasUnsaved) {
  let submitted = false;
  form.addEventListener("submit", (event) => (submitted = !event.defaultPrevented));
  window.addEventListener("beforeunload", (event) => !submitted && hasUnsaved() && event.preventDefault());
}
