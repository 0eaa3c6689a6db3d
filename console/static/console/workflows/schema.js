// Reading the workflow's JSON Schema, which is all that these pages know about any plugin.

import { typeOf } from "./json.js";
import { setup } from "./server.js";

const PLUGIN_KEYS = { Step: "step", Scorer: "scorer", Ranker: "ranker" };
const TEN_MINUTES = { seconds: 600, milliseconds: 600_000 };

/** Follows references and takes null out of unions. Adds `kind`, the name referred to, and `nullable`. */
export function resolve(schema) {
  if (typeOf(schema) !== "object") return {};
  const { $ref, anyOf, ...own } = schema;
  if ($ref) {
    const kind = $ref.split("/").pop();
    return { ...resolve(setup.schema.$defs[kind]), kind, ...own };
  }
  if (!anyOf) return schema;
  const others = anyOf.filter((choice) => choice.type !== "null");
  return { ...(others.length === 1 && resolve(others[0])), ...own, nullable: others.length < anyOf.length };
}

export const named = (kind) => resolve({ $ref: kind });
export const nounOf = ({ kind = "item" }) => kind.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
export const pluginKey = (schema) => PLUGIN_KEYS[schema.kind];

const stageOf = (schema) => schema["x-stage"] ?? Number.MAX_SAFE_INTEGER;

/** What may be added to a list of `items`. */
export function choicesFor(items) {
  if (!pluginKey(items)) return [items];
  const unfit = setup.routing ? "ticket" : "routing";
  return items.oneOf.map(resolve).filter((choice) => choice["x-workflow"] !== unfit).sort((one, other) => stageOf(one) - stageOf(other));
}

/** The schema of one item of such a list. A plugin that is not installed has no parameters. */
export function schemaOf(node, items) {
  const key = pluginKey(items);
  if (!key) return items;
  const found = items.oneOf.map(resolve).find((choice) => choice.properties[key].const === node?.[key]);
  const name = node?.[key];
  return found ?? { title: `Unknown ${key} ${name ?? ""}`, properties: { [key]: { const: name } }, required: [key] };
}

/** [key, schema] of each parameter. Those that must be given come first, and those that every scorer has last. */
export function parametersOf(schema) {
  const common = "scorer" in schema.properties ? ["when", "shortlist", "required"] : [];
  const place = ([key]) => (schema.required?.includes(key) ? -2 : common.indexOf(key));
  return Object.entries(schema.properties)
    .map(([key, parameter]) => [key, { ...resolve(parameter), isRequired: schema.required?.includes(key) }])
    .filter(([, parameter]) => !(parameter.isRequired && "const" in parameter))
    .sort((one, other) => place(one) - place(other));
}

export function newComparison(agentOnly) {
  return { field: agentOnly ? "agent.team" : setup.fields[0], op: "is" };
}

/** A value to start from, with only what must be given. */
export function blank(schema, key, owner) {
  if ("const" in schema) return schema.const;
  if (schema.enum) return schema.enum[0];
  if (schema.kind === "Condition") return newComparison(readsOnlyAgent(owner));
  if (pluginKey(schema)) return blank(choicesFor(schema)[0]);
  switch (schema.type) {
    case "object":
      return (schema.required ?? []).reduce(
        (node, name) => Object.assign(node, { [name]: blank(resolve(schema.properties[name]), name, node) }),
        {},
      );
    case "array":
      return Array.from({ length: schema.minItems ?? 0 }, () => blank(resolve(schema.items)));
    case "number":
    case "integer": {
      const least = schema.minimum ?? (schema.exclusiveMinimum ?? -Infinity) + 1;
      return Math.min(Math.max(TEN_MINUTES[schema.format] ?? 1, least), schema.maximum ?? Infinity);
    }
    case "boolean":
      return false;
    default:
      return key === "name" ? "Untitled" : "";
  }
}

export const readsOnlyAgent = (node) => setup.routing && node?.step === "if";
