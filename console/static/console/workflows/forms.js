// Makes a form from a JSON Schema, so that a new plugin needs nothing here.

import { anyInput, attributeValuesInput, itemsInput, keysInput } from "./collections.js";
import { conditionInput } from "./conditions.js";
import { addButton, checkbox, h, iconButton } from "./dom.js";
import { choiceInput, hasThreeStates, numberInput, switchInput, textInput, ticksInput, write } from "./inputs.js";
import { orderedList } from "./lists.js";
import { blank, parametersOf, pluginKey, resolve } from "./schema.js";
import { setup } from "./server.js";
import { describeValue } from "./words.js";
import { work } from "./work.js";

const attributeNames = Object.keys(setup.attributes);

export function form(slot, schema, leaveOut = []) {
  const node = slot.as("object");
  const fields = parametersOf(schema).filter(([key]) => !leaveOut.includes(key));
  const strays = node.children().filter((child) => !Object.hasOwn(schema.properties, child.key));
  return h("div.wf-form", {}, fields.map(([key, parameter]) => field(node.child(key, parameter.default), parameter)), strays.map(stray));
}

function field(slot, schema) {
  const isSwitch = schema.type === "boolean" && !schema.nullable;
  const isCompact = ["number", "integer"].includes(schema.type) || schema.enum;
  return h(
    `div.wf-field${isSwitch ? ".wf-beside" : isCompact ? ".wf-compact" : ""}`,
    { "data-path": slot.path },
    h("span.wf-label", {}, schema.title),
    inputFor(slot, schema),
    hasThreeStates(schema) && schema.format && noLimit(slot, schema),
    schema.description && h("p.wf-help", {}, schema.description.replaceAll("`", "")),
  );
}

function noLimit(slot, schema) {
  const store = (checked) => {
    write(slot, schema, checked ? null : undefined);
    work.reshaped();
  };
  const box = checkbox(`No limit on ${schema.title}`, slot.value === null, store);
  work.on("edit", () => (box.checked = slot.value === null), box);
  return h("label.wf-tick", {}, box, "No limit");
}

/** A key that the schema does not know stays until someone removes it. */
function stray(slot) {
  const remove = () => {
    slot.remove();
    work.reshaped();
  };
  const shown = h("span.wf-wrap", {}, `${slot.key}: ${describeValue(slot.value)}`);
  return h("div.wf-field", { "data-path": slot.path }, h("div.wf-inline", {}, shown, iconButton("delete", `Remove ${slot.key}`, remove)));
}

export function inputFor(slot, schema) {
  if (schema.kind === "Condition") return conditionInput(slot, schema);
  if (schema.format === "attribute") return choiceInput(slot, schema, attributeNames);
  if (schema.format === "attributes") return ticksInput(slot, schema, attributeNames);
  if (schema.format === "attribute-values") return attributeValuesInput(slot, schema);
  if (schema.enum || "const" in schema) return choiceInput(slot, schema, schema.enum ?? [schema.const]);
  switch (schema.type) {
    case "string":
      return textInput(slot, schema);
    case "number":
    case "integer":
      return numberInput(slot, schema);
    case "boolean":
      return schema.nullable ? choiceInput(slot, schema, [true, false]) : switchInput(slot, schema);
    case "array":
      return listInput(slot, schema, resolve(schema.items));
    case "object":
      return schema.properties ? nestedForm(slot, schema) : keysInput(slot, schema);
    default:
      return anyInput(slot, schema);
  }
}

function listInput(slot, schema, items) {
  if (pluginKey(items) || items.properties) return orderedList(slot, schema);
  return items.enum ? ticksInput(slot, schema, items.enum) : itemsInput(slot, schema);
}

function nestedForm(slot, schema) {
  const become = (value) => () => {
    write(slot, schema, value);
    work.reshaped({ path: slot.path });
  };
  const name = schema.title.toLowerCase();
  // Only what is there is drawn, since a schema may refer to itself.
  if (schema.nullable && !slot.value) return addButton(`Set ${name}`, become(blank(schema)));
  return h("div.wf-entry.wf-nested", {}, form(slot, schema), schema.nullable && iconButton("close", `Remove ${name}`, become(undefined)));
}
