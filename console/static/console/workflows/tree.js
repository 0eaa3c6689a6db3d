// A workflow's steps, groups and scorers as a tree. The lists and the canvas are both drawn from it.

import { innermost } from "./issues.js";
import { parametersOf, resolve, schemaOf } from "./schema.js";
import { setup } from "./server.js";
import { describeCondition, summaryOf, titleOf } from "./words.js";
import { work } from "./work.js";

const NESTED = { if: ["then", "else"], prioritize: ["groups"], score: ["scorers"] };

function branch(slot, schema, owner) {
  const items = resolve(schema.items);
  const list = { slot: slot.as("array"), schema, kind: items.kind, owner };
  return Object.assign(list, { parts: slot.children().map((child) => part(child, items, list)) });
}

function part(slot, items, list) {
  const node = slot.as("object").container;
  const schema = schemaOf(node, items);
  const title = node.step === "if" ? `If ${describeCondition(node.when)}` : titleOf(node, schema, items);
  const self = { slot, path: slot.path, node, schema, list, kind: items.kind, title, summary: summaryOf(node, schema) };
  const nested = parametersOf(schema).filter(([key]) => Object.hasOwn(NESTED, node.step) && NESTED[node.step].includes(key));
  return Object.assign(self, { lists: nested.map(([key, parameter]) => branch(slot.child(key), parameter, self)) });
}

/** The list of top steps. A list has `parts`, and a part has `lists`. */
export const tree = (root = work.root) => branch(root.child("steps"), setup.schema.properties.steps);

export const partsIn = (list) => list.parts.flatMap((each) => [each, ...each.lists.flatMap(partsIn)]);
export const listsIn = (list) => [list, ...partsIn(list).flatMap((each) => each.lists)];

/** The part that has a fault or warning, and what to call it. */
export const ownerOf = (issue, steps) => innermost(partsIn(steps), issue.path, (each) => each.path);
export const placeOf = (issue, steps) => ownerOf(issue, steps)?.title ?? (issue.path.startsWith("settings") ? "Settings" : "Workflow");
