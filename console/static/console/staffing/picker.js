import { el } from "./dom.js";

let pickers = 0;

export async function search(url, typed) {
  const address = new URL(url, location.href);
  address.searchParams.set("q", typed);
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

/**
 * Makes a text input suggest values as the person types.
 * `closed`: only what exists is offered. `extra`: options of our own. `taken(value)`: leave it out.
 */
export function suggest(input, { url, pick, closed = false, extra = [], taken = () => false }) {
  const list = el("ul", { className: "st-menu", role: "listbox", id: `menu-${++pickers}`, hidden: true });
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaExpanded: "false", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  input.parentElement.classList.add("st-picker");
  input.after(list);
  let options = [];
  let active = -1;
  let latest;

  function show(open) {
    list.hidden = !open;
    input.ariaExpanded = String(open);
    if (!open) latest = undefined;
  }

  function activate(index) {
    active = index;
    options.forEach((_, at) => (list.children[at].ariaSelected = String(at === index)));
    input.setAttribute("aria-activedescendant", options[index] ? list.children[index].id : "");
    if (options[index]) list.children[index].scrollIntoView({ block: "nearest" });
  }

  function choose(option) {
    show(false);
    if (option) pick(option.value);
  }

  function draw(typed, found) {
    const ours = extra.filter((option) => [option.value, option.label].some((text) => text.toLowerCase() === typed.toLowerCase()) || !typed);
    options = (typed ? [...found.options, ...ours] : [...ours, ...found.options]).filter(({ value }) => !taken(value));
    const isNew = typed && !closed && !found.known && !found.failed && !ours.length && !taken(typed);
    if (isNew) options.push({ value: typed, label: `Add “${typed}”`, note: "new value" });
    const more = found.total - found.options.length;
    const remark = found.failed ?? (more > 0 ? `${more.toLocaleString()} more. Keep typing.` : "");
    const empty = closed || typed ? "Nothing to pick." : "Type a new value.";
    list.replaceChildren(
      ...options.map((option, at) =>
        el(
          "li",
          { role: "option", id: `${list.id}-${at}`, onclick: () => choose(option) },
          option.label ?? option.value,
          option.note && el("span", { className: "tr-muted" }, option.note),
        ),
      ),
    );
    if (remark || !options.length) list.append(el("li", { className: "tr-muted", role: "none" }, remark || empty));
    show(true);
    // Enter takes exactly what was typed, never a longer value that merely contains it.
    const exact = found.known ? options.findIndex(({ value }) => value === found.options[0].value) : -1;
    activate(isNew || (typed && ours.length && !found.known) ? options.length - 1 : closed && typed ? 0 : exact);
  }

  function refresh() {
    const typed = input.value.trim();
    const mine = search(url(), typed)
      .catch(() => ({ options: [], failed: "Suggestions could not be loaded." }))
      .then((found) => latest === mine && draw(typed, found));
    latest = mine;
  }

  input.addEventListener("input", refresh);
  input.addEventListener("click", refresh);
  input.addEventListener("blur", () => show(false));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The input keeps the focus.
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") show(false);
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    await latest;
    if (list.hidden) refresh();
    else if (step) activate(Math.max(0, Math.min(options.length - 1, active + step)));
    else choose(options[active]);
  });
}
