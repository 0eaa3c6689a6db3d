// A workflow is edited in place as plain JSON, so whatever nobody touches is saved exactly as it came.

/** A number that JavaScript would write back differently, such as 2.0 or a 20-digit id. */
class Written {
  constructor(source) {
    this.source = source;
  }
  valueOf() {
    return Number(this.source);
  }
  toString() {
    return this.source;
  }
  toJSON() {
    return JSON.rawJSON(this.source);
  }
}

export function parse(text) {
  return JSON.parse(text, (key, value, context) =>
    typeof value === "number" && context && context.source !== String(value) ? new Written(context.source) : value,
  );
}

export const copy = (value) => (value === undefined ? value : parse(JSON.stringify(value)));

/** By JSON Schema's names. */
export function typeOf(value) {
  if (value === null) return "null";
  if (value instanceof Written) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

/** A place in a workflow, which may be empty. Reading through it adds nothing; writing adds what is missing above. */
export class Slot {
  constructor(parent, key, fallback) {
    Object.assign(this, { parent, key, fallback: copy(fallback), holder: parent.container });
    const step = typeof key === "number" ? `[${key}]` : `.${key}`;
    this.path = parent.path === undefined ? "" : (parent.path + step).replace(/^\./, "");
  }

  static root(owner, key) {
    return new Slot({ container: owner, attach() {} }, key).as("object");
  }

  get isSet() {
    return Object.hasOwn(this.holder, this.key);
  }

  get value() {
    return this.isSet ? this.holder[this.key] : this.fallback;
  }

  /** Makes it a holder of others. A draft may have anything here, which then counts as empty. */
  as(type) {
    this.container = typeOf(this.value) === type ? this.value : type === "array" ? [] : {};
    return this;
  }

  child(key, fallback) {
    return new Slot(this, key, fallback);
  }

  children() {
    const keys = Array.isArray(this.container) ? [...this.container.keys()] : Object.keys(this.container);
    return keys.map((key) => this.child(key));
  }

  attach() {
    if (this.holder[this.key] !== this.container) this.set(this.container);
  }

  set(value) {
    this.parent.attach();
    // Not an assignment, which would treat a key named __proto__ specially.
    Object.defineProperty(this.holder, this.key, { value, writable: true, enumerable: true, configurable: true });
  }

  remove() {
    if (!this.isSet) return;
    this.parent.attach();
    if (Array.isArray(this.holder)) this.holder.splice(this.key, 1);
    else delete this.holder[this.key];
  }

  /** Into this list. Returns the new item's slot. */
  insert(value, at = this.container.length) {
    this.attach();
    this.container.splice(at, 0, value);
    return this.child(at);
  }

  /** This item, to before the one that is now at `at` in `list`. */
  moveTo(list, at) {
    const value = this.value;
    this.remove();
    return list.insert(value, list.container === this.holder && this.key < at ? at - 1 : at);
  }
}

export const isWithin = (path, outer) => outer === "" || path === outer || [".", "["].some((c) => path.startsWith(outer + c));
