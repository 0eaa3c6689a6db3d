// Inputs for lists of plain values, for free keys with values, and for a value of any type.

import { addButton, h, iconButton, input, select } from "./dom.js";
import { inputFor } from "./forms.js";
import { valueInput, valuesInput } from "./inputs.js";
import { typeOf } from "./json.js";
import { blank, resolve } from "./schema.js";
import { setup } from "./server.js";
import { work } from "./work.js";

const TYPES = { string: "Text", number: "Number", boolean: "Yes or no", array: "List", object: "Keys", null: "Nothing" };

function entry(slot, ...inputs) {
  const remove = () => {
    slot.remove();
    work.reshaped({ path: slot.parent.path });
  };
  return h("div.wf-entry", { "data-path": slot.path }, h("div.wf-terms", {}, inputs), iconButton("close", "Remove this entry", remove));
}

export function itemsInput(slot, schema) {
  const items = { ...resolve(schema.items), isRequired: true };
  const list = slot.as("array");
  return h(
    "div.wf-entries",
    {},
    list.children().map((item) => entry(item, inputFor(item, { ...items, title: `${schema.title} ${item.key + 1}` }))),
    addButton("Add an item", () => work.reshaped({ path: list.insert(blank(items)).path })),
  );
}

export function keysInput(slot, schema) {
  const values = { ...resolve(schema.additionalProperties), isRequired: true };
  const object = slot.as("object");
  const add = () => {
    let key = "key";
    for (let count = 2; object.child(key).isSet; count++) key = `key${count}`;
    object.child(key).set(blank(values));
    work.reshaped({ path: object.child(key).path });
  };
  const row = (item) => {
    const rename = ({ target }) => {
      const taken = target.value !== item.key && object.child(target.value).isSet;
      target.setCustomValidity(taken ? "Another entry has this key." : "");
      if (!target.reportValidity()) return;
      const value = item.value;
      item.remove();
      item.key = target.value;
      item.set(value);
      work.edited(item);
    };
    return entry(item, input("Key", { value: item.key, oninput: rename }), inputFor(item, { ...values, title: "Value" }));
  };
  return h("div.wf-entries", {}, object.children().map(row), addButton("Add a key", add));
}

export function anyInput(slot, schema) {
  const type = typeOf(slot.value ?? null);
  const changeType = (chosen) => {
    slot.set(chosen === "null" ? null : blank({ type: chosen }));
    work.reshaped();
  };
  return h(
    "div.wf-terms",
    {},
    select(`Type of ${schema.title}`, Object.entries(TYPES), type, changeType),
    type !== "null" && inputFor(slot, { type, title: schema.title, isRequired: true, nullable: type === "number" }),
  );
}

export function attributeValuesInput(slot, schema) {
  const object = slot.as("object");
  const row = (item) => {
    const { multiple, values = [] } = setup.attributes[item.key] ?? {};
    const several = multiple || (Array.isArray(item.value) && item.value.length !== 1);
    return entry(item, h("span.wf-key", {}, item.key), (several ? valuesInput : valueInput)(item, values, item.key));
  };
  const unused = Object.keys(setup.attributes).filter((name) => !object.child(name).isSet);
  const add = (name) => {
    object.child(name).set(setup.attributes[name].multiple ? [] : "");
    work.reshaped({ path: object.child(name).path });
  };
  const adder = select(`Choose for ${schema.title}`, unused.map((name) => [name, name]), undefined, add, "Choose an attribute…");
  return h("div.wf-entries", {}, object.children().map(row), setup.mayEdit && adder);
}
