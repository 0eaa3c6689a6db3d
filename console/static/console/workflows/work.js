// The workflow being edited: its undo history, whether it is saved, and what the server finds wrong with it.

import { showTrouble } from "./dom.js";
import { Slot, parse } from "./json.js";
import { latest, post, setup } from "./server.js";

const UNDO_STEPS = 200;
const HANDOVER = `workflow-handover:${setup.name}`;

/**
 * Events: "edit" after any change; "reshape" when forms must be drawn again; "restore" before that, on undo and redo;
 * "review" when `issues` are new; "save" when it is saved or published.
 */
class Work {
  definition = parse(setup.source);
  text = JSON.stringify(this.definition);
  saved = { text: this.text, basedOn: setup.basedOn, revision: setup.revision, note: setup.note, live: setup.live };
  past = [];
  future = [];
  issues = [];
  #events = new EventTarget();
  #typingIn = null;

  constructor() {
    const handed = JSON.parse(sessionStorage.getItem(HANDOVER));
    sessionStorage.removeItem(HANDOVER);
    if (handed) Object.assign(this, handed, { definition: parse(handed.text), past: [handed.saved.text] });
  }

  /** To the other view of this workflow, which is about to open. */
  handOver() {
    sessionStorage.setItem(HANDOVER, JSON.stringify({ text: this.text, saved: this.saved }));
  }

  get root() {
    return Slot.root(this, "definition");
  }

  get isDirty() {
    return this.text !== this.saved.text;
  }

  /** With an `element`, listens only for as long as that is on the page. */
  on(name, listener, element) {
    const hear = (event) => {
      if (element && !element.isConnected) this.#events.removeEventListener(name, hear);
      else listener(event.detail);
    };
    this.#events.addEventListener(name, hear);
  }

  #emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** After a change that the form already shows. Typing on in one slot is undone as one step. */
  edited(typingIn = null) {
    const text = JSON.stringify(this.definition);
    if (text === this.text) return;
    if (!typingIn || typingIn !== this.#typingIn) this.past = [...this.past, this.text].slice(-UNDO_STEPS);
    this.#typingIn = typingIn;
    this.future = [];
    this.text = text;
    this.#emit("edit");
    this.review();
  }

  /** After a change of shape. `focus` is as for `redraw`. */
  reshaped(focus) {
    const before = this.text;
    this.edited();
    if (this.text !== before) this.issues = []; // Their paths may now point at other things.
    this.#emit("reshape", focus);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.text);
    this.text = from.pop();
    this.definition = parse(this.text);
    this.#typingIn = null;
    this.issues = [];
    for (const name of ["restore", "edit", "reshape"]) this.#emit(name);
    this.review();
  }

  markSaved(facts) {
    Object.assign(this.saved, facts);
    this.#typingIn = null;
    this.#emit("save");
  }

  ask(call, extra = {}) {
    const { basedOn, revision } = this.saved;
    return post(call, { definition: this.definition, based_on: basedOn, revision, ...extra });
  }

  takeReview({ faults, warnings }) {
    const toned = (tone) => (issue) => ({ path: issue.field, message: issue.message, tone });
    this.issues = [...faults.map(toned("bad")), ...warnings.map(toned("warn"))];
    showTrouble(null);
    this.#emit("review");
  }

  review = latest(() => this.ask("review"), (answer) => this.takeReview(answer), showTrouble, 250);
}

export const work = new Work();
