// Inputs for single values. Each takes a slot and its resolved schema, and writes only when it is used.

import { checkbox, fill, h, iconButton, input, select } from "./dom.js";
import { typeOf } from "./json.js";
import { setup } from "./server.js";
import { MILLISECONDS_IN, convert, describeValue, inHumanUnits, isDuration } from "./words.js";
import { work } from "./work.js";

const ANOTHER = Symbol("another value");

/** Null and "left out" differ, and neither is the default: the times of an override are like this. */
export const hasThreeStates = (schema) => schema.nullable && !schema.isRequired && schema.default === undefined;

/** `undefined` means that the input was emptied. Going back to the default takes the key out again. */
export function write(slot, schema, value) {
  if (value === undefined && (Array.isArray(slot.holder) || (schema.nullable && !hasThreeStates(schema)))) value = null;
  if (value === undefined || value === schema.default) slot.remove();
  else slot.set(value);
}

function typed(slot, schema, value) {
  write(slot, schema, value);
  work.edited(slot);
}

function placeholderOf(schema) {
  if (schema.isRequired) return undefined;
  if (schema.default === undefined) return "Not set";
  return schema.nullable ? "None" : describeValue(schema.default, schema);
}

export function textInput(slot, schema) {
  const read = (text) => (text === "" && schema.nullable ? undefined : text);
  return input(schema.title, {
    value: describeValue(slot.value ?? ""),
    maxlength: schema.maxLength,
    oninput: (event) => typed(slot, schema, read(event.target.value)),
  });
}

export function numberInput(slot, schema) {
  const known = typeOf(slot.value) === "number";
  let [shown, unit] = [known ? String(slot.value) : "", "minutes"];
  if (known && isDuration(schema)) [shown, unit] = inHumanUnits(slot.value, schema.format);

  const amount = input(schema.title, { type: "number", step: "any", value: shown, placeholder: placeholderOf(schema), oninput: store });
  function store() {
    const number = isDuration(schema) ? convert(amount.valueAsNumber, unit, schema.format) : amount.valueAsNumber;
    typed(slot, schema, Number.isFinite(number) ? number : undefined);
  }
  function changeUnit(chosen) {
    unit = chosen;
    if (amount.value) store();
  }
  const units = Object.keys(MILLISECONDS_IN).map((name) => [name, name]);
  return h("div.wf-inline", {}, amount, isDuration(schema) && select(`Unit of ${schema.title}`, units, unit, changeUnit));
}

export function switchInput(slot, schema) {
  const store = (checked) => {
    write(slot, schema, checked);
    work.edited();
  };
  return checkbox(schema.title, slot.value === true, store, "switch");
}

export function choiceInput(slot, schema, values, textOf = describeValue) {
  const choices = [...(schema.nullable ? [[null, "None"]] : []), ...values.map((value) => [value, textOf(value)])];
  const current = typeOf(slot.value) === "number" ? Number(slot.value) : slot.value;
  return select(schema.title, choices, current, (value) => {
    write(slot, schema, value);
    work.edited();
  });
}

/** A tick box for each of `values`, and for anything else that is in the list. */
export function ticksInput(slot, schema, values) {
  const list = slot.as("array");
  const tick = (value) => (checked) => {
    if (checked) list.insert(value);
    else list.children().filter((item) => item.value === value).reverse().forEach((item) => item.remove());
    if (!list.container.length && schema.default?.length === 0) list.remove();
    work.edited();
  };
  const box = (value) => {
    const text = describeValue(value);
    return h("label.wf-tick", {}, checkbox(text, list.container.includes(value), tick(value)), text);
  };
  const boxes = [...new Set([...values, ...list.container])].map(box);
  return h("div.wf-chips", { role: "group", "aria-label": schema.title }, boxes);
}

/** The values that a field, such as `ticket.language`, is known to have. */
export function valuesOf(field) {
  return setup.fieldValues[field] ?? setup.attributes[field.replace(/^(ticket|agent)\./, "")]?.values ?? [];
}

/** A drop-down of known values that turns into a text box for one that nobody has used yet. */
function picker(label, known, current, prompt, onpick, textBox) {
  const choices = [...known.map((value) => [value, value]), [ANOTHER, "Another value…"]];
  const pick = (value) => {
    if (value !== ANOTHER) return onpick(value);
    const box = textBox();
    element.replaceWith(box);
    box.select();
    box.focus();
  };
  const element = known.length ? select(label, choices, current, pick, prompt) : textBox();
  return element;
}

export function valueInput(slot, known, label = "Value") {
  const schema = { title: label };
  const current = [undefined, null, ""].includes(slot.value) ? undefined : describeValue(slot.value);
  const onpick = (value) => {
    slot.set(value);
    work.edited();
  };
  return picker(label, known, current, "Choose…", onpick, () => textInput(slot, schema));
}

/** Several values, as chips. It redraws only itself, so that a click elsewhere, which ends the typing, still lands. */
export function valuesInput(slot, known, label = "Values") {
  const element = h("div.wf-chips", { role: "group", "aria-label": label });
  const values = () => [slot.value ?? []].flat();
  const chips = h("span.wf-contents");
  const drawChips = () => {
    const chip = (value, at, all) => {
      const remove = () => store(all.toSpliced(at, 1));
      return h("span.wf-chip", {}, describeValue(value), iconButton("close", `Remove ${describeValue(value)}`, remove));
    };
    fill(chips, values().map(chip));
  };
  function store(list) {
    slot.set(list);
    drawChips();
    work.edited();
  }
  const add = (value) => value && !values().includes(value) && store([...values(), value]);
  const addTyped = ({ target }) => {
    add(target.value.trim());
    target.value = "";
  };
  const textBox = () => input("Add a value", { placeholder: "Type, then Enter", onchange: addTyped });
  const adder = picker("Add a value", known, undefined, "Add…", (value) => {
    add(value);
    adder.selectedIndex = 0;
  }, textBox);
  drawChips();
  return fill(element, chips, setup.mayEdit && adder);
}
