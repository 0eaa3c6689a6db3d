import { button, el, iconButton, select } from "./dom.js";
import { search, suggest } from "./picker.js";

const SHOWN = 25;

/**
 * A table of texts. A column has a `name` and a `label`, and may have `choices` (a drop-down), `number`,
 * `url` (suggestions) or `urls` (suggestions, by the row's first column).
 */
export function rowsEditor(root, rows, { columns, add, ordered }, changed) {
  const table = el("div", { className: "st-rows" });
  const finder = el("input", { type: "search", className: "tr-input", placeholder: "Find a row", ariaLabel: "Find a row", oninput: draw });
  table.style.setProperty("--columns", columns.length);

  function control(row, column) {
    const set = (value) => {
      row[column.name] = value.trim();
      changed();
    };
    const shared = { className: "tr-input", ariaLabel: column.label, oninput: ({ target }) => set(target.value) };
    if (column.choices) return select(Object.entries(column.choices), row[column.name], shared);
    const input = el("input", { ...shared, type: "text", inputMode: column.number ? "decimal" : "text", value: row[column.name] });
    const cell = el("div", {}, input);
    if (column.url || column.urls) {
      const url = () => column.url ?? column.urls[row[columns[0].name]];
      suggest(input, { url, closed: column.closed, pick: (value) => set((input.value = value)) });
    }
    return cell;
  }

  function move(row, step, label) {
    const at = rows.indexOf(row);
    if (!rows[at + step]) return;
    [rows[at], rows[at + step]] = [rows[at + step], row];
    changed();
    draw();
    table.querySelectorAll(`[aria-label="${label}"]`)[at + step]?.focus();
  }

  function line(row) {
    const locked = columns.some(({ name, choices }) => choices && !Object.hasOwn(choices, row[name]));
    const cells = columns.map((column) => (locked ? el("span", { className: "st-locked" }, row[column.name]) : control(row, column)));
    const tools = el(
      "div",
      { className: "st-tools" },
      ordered && iconButton("Move up", "arrow_upward", () => move(row, -1, "Move up")),
      ordered && iconButton("Move down", "arrow_downward", () => move(row, 1, "Move down")),
      iconButton("Remove", "delete", () => {
        rows.splice(rows.indexOf(row), 1);
        changed();
        draw();
      }),
    );
    return el("div", { className: "st-contents" }, ...cells, tools);
  }

  function draw() {
    const typed = finder.value.trim().toLowerCase();
    const matching = rows.filter((row) => Object.values(row).some((text) => text.toLowerCase().includes(typed)));
    const heads = [...columns.map(({ label }) => el("span", { className: "st-help" }, label)), el("span")];
    const hidden = ordered ? 0 : Math.max(0, matching.length - SHOWN);
    finder.hidden = ordered || (rows.length <= SHOWN && !typed);
    table.replaceChildren(...(rows.length && columns.length > 1 ? heads : []), ...matching.slice(hidden).map(line));
    const remark = hidden ? `${hidden.toLocaleString()} more. Search to find one.` : matching.length ? "" : "None.";
    if (remark) table.append(el("p", { className: "tr-muted" }, remark));
  }

  function addRow() {
    rows.push(Object.fromEntries(columns.map(({ name, choices }) => [name, choices ? Object.keys(choices)[0] : ""])));
    finder.value = "";
    draw();
    const input = [...table.querySelectorAll(".st-contents")].at(-1).querySelector("input");
    input.focus();
    input.click();
  }

  root.append(finder, table, button(add, "add", addRow));
  draw();
}

/** An attribute's known values, searchable. `added` holds those that saving will add. */
export function valuesEditor(root, added, { url }, changed) {
  const input = el("input", { type: "text", className: "tr-input", placeholder: "Find or add a value", ariaLabel: "Find or add a value" });
  const adder = button("Add", "add", add);
  const list = el("div", { className: "tr-badges" });
  let latest;

  function add() {
    const typed = input.value.trim();
    if (typed && !added.includes(typed)) added.push(typed);
    input.value = "";
    changed();
    draw();
  }

  function pending(value) {
    const remove = iconButton(`Do not add ${value}`, "close", () => {
      added.splice(added.indexOf(value), 1);
      changed();
      draw();
    });
    return el("span", { className: "st-chip" }, el("span", {}, value), remove);
  }

  async function draw() {
    const mine = (latest = search(url, input.value.trim()));
    const found = await mine;
    if (latest !== mine) return;
    const more = found.total - found.options.length;
    const remark = more > 0 ? `and ${more.toLocaleString()} more` : found.total || added.length ? "" : "None.";
    adder.disabled = found.known;
    list.replaceChildren(
      ...added.map(pending),
      ...found.options.map(({ value, note }) => el("span", { className: "tr-badge" }, note ? `${value} (${note})` : value)),
      el("span", { className: "tr-muted" }, remark),
    );
  }

  input.addEventListener("input", draw);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    add();
  });
  root.append(el("div", { className: "tr-row" }, input, adder), list);
  draw();
}
