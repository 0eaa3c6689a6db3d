// Builds a condition from drop-downs. "Not" is offered as the opposite of each operator and of each way of joining.

import { addButton, h, iconButton, input, select } from "./dom.js";
import { numberInput, textInput, valueInput, valuesInput, valuesOf } from "./inputs.js";
import { typeOf } from "./json.js";
import { newComparison, readsOnlyAgent } from "./schema.js";
import { setup } from "./server.js";
import { OPPOSITES, capital, joinOf } from "./words.js";
import { work } from "./work.js";

const JOINS = { all: "All of these", any: "Any of these", "not any": "None of these", "not all": "Not all of these" };
const ORDERINGS = ["lt", "lte", "gt", "gte"];
const OPERATORS = Object.entries(setup.operators).flatMap(([op, text]) => [[op, text], [`not ${op}`, OPPOSITES[op]]]);
// "Not below 5" is rarely what is meant, since it also holds for a missing field. It shows only where it is used.
const operatorsFor = (current) => OPERATORS.filter(([op]) => op === current || !ORDERINGS.includes(op.slice(4)));

export function conditionInput(slot, schema) {
  const agentOnly = readsOnlyAgent(slot.holder);
  const put = (condition, path) => () => {
    slot.set(condition);
    work.reshaped({ path: slot.path + path });
  };
  if (typeOf(slot.value) !== "object") {
    return h("div.wf-inline", {}, h("span.tr-muted", {}, "Always"), addButton("Add a condition", put(newComparison(agentOnly), "")));
  }
  const isSingle = !joinOf(slot.value.not ?? slot.value);
  const joined = { all: [slot.value, newComparison(agentOnly)] };
  return h(
    "div.wf-condition",
    {},
    part(slot, agentOnly, !schema.isRequired || !isSingle),
    isSingle && addButton("Add a condition", put(joined, ".all[1]")),
  );
}

function part(slot, agentOnly, removable = true) {
  const negated = joinOf(slot.as("object").container) === "not";
  const inner = negated ? slot.child("not").as("object") : slot;
  const join = joinOf(inner.container);
  const remove = () => {
    slot.remove();
    work.reshaped({ path: Array.isArray(slot.holder) ? slot.parent.parent.path : slot.path });
  };
  const removal = removable && iconButton("close", join ? "Remove these conditions" : "Remove this condition", remove);

  /** `choice` is such as "in" or "not any". `build` makes the condition for its last word. */
  const become = (build) => (choice) => {
    const condition = build(choice.split(" ").pop());
    slot.set(choice.startsWith("not ") ? { not: condition } : condition);
    work.reshaped();
  };
  const spelt = (word) => (negated ? `not ${word}` : word);
  const box = (selector, ...children) => h(selector, { "data-path": slot.path }, children);

  if (join === "not") return box("div.wf-join", h("div.wf-inline", {}, "The opposite of", removal), part(inner, agentOnly, false));
  if (!join) {
    const changeOperator = become((op) => withOperator(inner.container, op));
    const op = spelt(inner.container.op);
    return box(
      "div.wf-comparison",
      h("div.wf-terms", {}, fieldInput(inner, agentOnly), select("Test", operatorsFor(op), op, changeOperator), operand(inner)),
      removal,
    );
  }
  const parts = inner.child(join).as("array");
  const add = (condition) => () => work.reshaped({ path: parts.insert(condition).path });
  const changeJoin = become((word) => ({ [word]: parts.container }));
  return box(
    "div.wf-join",
    h("div.wf-inline", {}, select("How they combine", Object.entries(JOINS), spelt(join), changeJoin), removal),
    parts.children().map((child) => part(child, agentOnly)),
    h(
      "div.wf-inline",
      {},
      addButton("Add a condition", add(newComparison(agentOnly))),
      addButton("Add a set", add({ [join === "all" ? "any" : "all"]: [newComparison(agentOnly)] })),
    ),
  );
}

/** Keeps as much of the value as the new operator can use. */
function withOperator({ field, value }, op) {
  const values = [value ?? []].flat();
  const [first] = values;
  if (op === "exists" || (first === undefined && op !== "in")) return { field, op };
  if (ORDERINGS.includes(op)) return Number.isFinite(parseFloat(first)) ? { field, op, value: parseFloat(first) } : { field, op };
  return { field, op, value: op === "in" ? values : op === "contains" ? String(first) : first };
}

function fieldInput(comparison, agentOnly) {
  const slot = comparison.child("field");
  const offered = setup.fields.filter((name) => !agentOnly || name.startsWith("agent."));
  const prefix = offered.find((name) => name.endsWith(".") && String(slot.value).startsWith(name));
  const choices = offered.map((name) => {
    const [subject, key] = name.split(".");
    return [name, `${capital(subject)} ${key}${name.endsWith(".") ? "…" : ""}`, capital(subject)];
  });
  const choose = (name) => {
    slot.set(name);
    if (comparison.container.op === "in") comparison.child("value").set([]);
    if (comparison.container.op === "is") comparison.child("value").remove();
    work.reshaped();
  };
  const rename = (event) => {
    slot.set(prefix + event.target.value);
    work.edited(slot);
  };
  const list = `keys-${slot.path}`;
  return [
    select("Field", choices, prefix ?? slot.value, choose),
    prefix && input("Key in the data", { value: slot.value.slice(prefix.length), placeholder: "Which key?", list, oninput: rename }),
    prefix && h("datalist", { id: list }, setup.dataKeys.map((key) => h("option", { value: key }))),
  ];
}

function operand(comparison) {
  const { field, op } = comparison.container;
  const slot = comparison.child("value");
  if (op === "exists") return null;
  if (op === "contains") return textInput(slot, { title: "Value" });
  if (ORDERINGS.includes(op)) return numberInput(slot, { title: "Value", isRequired: true });
  return (op === "in" ? valuesInput : valueInput)(slot, valuesOf(String(field)));
}
