import { button, el, iconButton, select } from "./dom.js";
import { suggest } from "./picker.js";

const ANY = "*";
const SHOWN = 60;
const LEVELS = [["", "–"], ...[1, 2, 3, 4, 5].map((level) => [String(level), `L${level}`])];

/** `sets` is a list of {attribute: [{value, level}]}. */
export function skillsEditor(root, sets, { attributes }, changed) {
  function chip(held, skill, redraw) {
    const name = skill.value === ANY ? "Any" : skill.value;
    return el(
      "span",
      { className: `st-chip${skill.value === ANY ? " st-any" : ""}` },
      el("span", {}, name),
      select(LEVELS, String(skill.level ?? ""), {
        ariaLabel: `Level in ${name}`,
        title: "Level, from 1 to 5",
        onchange: ({ target }) => {
          skill.level = Number(target.value) || null;
          changed();
        },
      }),
      iconButton(`Remove ${name}`, "close", () => {
        held.splice(held.indexOf(skill), 1);
        redraw(true);
      }),
    );
  }

  function line(set, { name, url, matched }) {
    const held = Object.hasOwn(set, name) ? set[name] : [];
    const chips = el("span", { className: "st-contents" });
    const input = el("input", { type: "text", ariaLabel: `Add a ${name} value`, className: "st-edit" });
    const box = el("div", { className: "st-chips" }, chips, input);
    const holds = (value) => held.some((skill) => skill.value.toLowerCase() === value.toLowerCase());

    function redraw(edited) {
      if (edited) input.value = "";
      const typed = held.length > SHOWN ? input.value.trim().toLowerCase() : "";
      const matching = held.filter((skill) => skill.value.toLowerCase().includes(typed));
      chips.replaceChildren(...matching.slice(-SHOWN).map((skill) => chip(held, skill, redraw)));
      if (matching.length > SHOWN) {
        chips.prepend(el("span", { className: "tr-muted" }, `${(matching.length - SHOWN).toLocaleString()} more (type to find one)`));
      }
      input.placeholder = held.length ? "Add…" : matched ? `None: takes no ticket that has a ${name}` : "None";
      if (!edited) return;
      if (held.length) set[name] = held;
      else delete set[name];
      changed();
      input.focus();
    }

    function add(value) {
      if (value && !holds(value)) held.push({ value, level: null });
      redraw(true);
    }

    input.addEventListener("input", () => held.length > SHOWN && redraw(false));
    suggest(input, { url: () => url, pick: add, taken: holds, extra: [{ value: ANY, label: "Any", note: `every ${name}, now and later` }] });
    redraw(false);
    return el("div", { className: "st-line" }, el("span", {}, name), box);
  }

  function splice(...edit) {
    sets.splice(...edit);
    changed();
    draw();
  }

  function card(set, at) {
    const head = el(
      "div",
      { className: "st-set-head" },
      el("span", { className: "tr-strong" }, `Skill set ${at + 1}`),
      iconButton(`Duplicate skill set ${at + 1}`, "content_copy", () => splice(at + 1, 0, structuredClone(set))),
      iconButton(`Remove skill set ${at + 1}`, "delete", () => splice(at, 1)),
    );
    const shown = attributes.filter(({ name, matched }) => matched || Object.hasOwn(set, name));
    return el("div", { className: "st-set", role: "group", ariaLabel: `Skill set ${at + 1}` }, head, ...shown.map((attribute) => line(set, attribute)));
  }

  function draw() {
    const add = button("Add a skill set", "add", () => {
      splice(sets.length, 0, {});
      root.querySelector(".st-set:last-of-type input")?.focus();
    });
    const none = el("p", { className: "tr-muted" }, "No skill sets.");
    root.replaceChildren(...(sets.length ? sets.map(card) : [none]), add);
  }

  draw();
}
