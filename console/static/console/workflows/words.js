// Parts of a workflow, in a line of plain words.

import { typeOf } from "./json.js";
import { nounOf, parametersOf, pluginKey } from "./schema.js";
import { setup } from "./server.js";

export const MILLISECONDS_IN = { milliseconds: 1, seconds: 1000, minutes: 60_000, hours: 3_600_000, days: 86_400_000 };
export const OPPOSITES = {
  is: "is not",
  in: "is none of",
  exists: "is not set",
  contains: "does not contain",
  lt: "is not below",
  lte: "is not at most",
  gt: "is not above",
  gte: "is not at least",
};

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const isDuration = (schema) => Object.hasOwn(MILLISECONDS_IN, schema.format ?? "");

/** Without the noise of binary fractions, so that 1.1 hours is 3960 seconds. */
export const convert = (amount, from, to) => Number(((amount * MILLISECONDS_IN[from]) / MILLISECONDS_IN[to]).toPrecision(15));

/** [amount, unit], in the largest unit that makes it whole. */
export function inHumanUnits(amount, unit) {
  const units = Object.keys(MILLISECONDS_IN);
  const whole = units.findLast((each) => Number(amount) && Number.isInteger(convert(amount, unit, each))) ?? unit;
  return [convert(amount, unit, whole), whole];
}

/** A length of time to read at a glance, such as "2 h 5 min". */
export function roughly(milliseconds) {
  const seconds = Math.round(Math.abs(milliseconds) / 1000);
  if (!seconds) return `${Math.round(Math.abs(milliseconds))} ms`;
  const amounts = [seconds / 86_400, (seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const first = amounts.findIndex(Boolean);
  const parts = amounts.map((amount, at) => amount && `${amount} ${["d", "h", "min", "s"][at]}`);
  return parts.slice(first, first + 2).filter(Boolean).join(" ");
}

/** `all`, `any`, `not`, or nothing for a comparison. */
export const joinOf = (condition) => ["all", "any", "not"].find((key) => typeOf(condition) === "object" && key in condition);

export function describeCondition(condition, nested = false) {
  const join = joinOf(condition);
  if (!join) return describeComparison(condition, setup.operators);
  const inner = condition[join];
  if (join === "not") return joinOf(inner) ? `not (${describeCondition(inner)})` : describeComparison(inner, OPPOSITES);
  if (!Array.isArray(inner) || !inner.length) return join === "all" ? "always" : "never";
  const text = inner.map((part) => describeCondition(part, true)).join(join === "all" ? " and " : " or ");
  return nested && inner.length > 1 ? `(${text})` : text;
}

function describeComparison(comparison, operators) {
  const { field = "…", op, value } = comparison ?? {};
  const subject = String(field).replace(/^ticket\./, "").replace(/^agent\./, "agent’s ").replace("data.", "");
  return `${subject} ${operators[op] ?? "…"} ${op === "exists" ? "" : describeValue(value ?? "…")}`.trim();
}

export function describeValue(value, schema = {}) {
  switch (typeOf(value)) {
    case "null":
      return "none";
    case "boolean":
      return value ? "yes" : "no";
    case "array":
      return value.map((item) => describeValue(item)).join(", ") || "none";
    case "object":
      return Object.entries(value).map(([key, item]) => `${key} = ${describeValue(item)}`).join(", ");
    case "number": {
      if (!isDuration(schema)) return String(value);
      const [amount, unit] = inHumanUnits(value, schema.format);
      return counted(amount, unit.slice(0, -1));
    }
    default:
      return String(value);
  }
}

export function titleOf(node, schema, items) {
  return pluginKey(items) ? schema.title : typeof node?.name === "string" ? node.name || "Untitled" : capital(nounOf(items));
}

/** The parameters that are set, or else what the thing is for. */
export function summaryOf(node, schema) {
  const parts = parametersOf(schema).flatMap(([key, parameter]) => {
    const value = node?.[key];
    const holdsObjects = Array.isArray(value) && value.some((item) => typeOf(item) === "object");
    const isEmpty = [undefined, "", parameter.default].includes(value) || value?.length === 0;
    if (isEmpty || holdsObjects || key === "enabled" || key === "name") return [];
    if (parameter.kind === "Condition") return `when ${describeCondition(value)}`;
    const title = parameter.title.toLowerCase();
    return value === true ? title : `${title} ${describeValue(value, parameter)}`;
  });
  return capital(parts.join(" · ")) || (schema.kind === "PriorityGroup" ? "Every ticket" : (schema.description ?? ""));
}
