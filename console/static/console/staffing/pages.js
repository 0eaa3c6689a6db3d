import { el, guardUnsaved } from "./dom.js";
import { suggest } from "./picker.js";
import { rowsEditor, valuesEditor } from "./rows.js";
import { skillsEditor } from "./skills.js";

const EDITORS = { skills: skillsEditor, rows: rowsEditor, values: valuesEditor };
let edited = false;

for (const holder of document.querySelectorAll("[data-editor]")) {
  const config = JSON.parse(holder.dataset.editor);
  const input = holder.querySelector("input");
  const state = JSON.parse(input.value);
  const root = holder.appendChild(el("div", { className: "st-editor" }));
  EDITORS[config.editor](root, state, config, () => {
    input.value = JSON.stringify(state);
    edited = true;
  });
}

for (const input of document.querySelectorAll("[data-suggest]")) {
  suggest(input, { url: () => input.dataset.suggest, closed: true, pick: (value) => (input.value = value) });
}

for (const { form } of document.querySelectorAll(".st-form")) {
  form.addEventListener("change", () => (edited = true));
  form.addEventListener("submit", (event) => {
    // Half a search is no value to add, and dropping it in silence would lose a skill.
    const unpicked = [...form.querySelectorAll(".st-chips > input")].find((input) => input.value.trim());
    if (!unpicked) return;
    event.preventDefault();
    unpicked.setCustomValidity("Press Enter to add this value, or clear it.");
    unpicked.reportValidity();
    unpicked.addEventListener("keydown", () => unpicked.setCustomValidity(""), { once: true });
  });
  guardUnsaved(form, () => edited);
}

for (const copier of document.querySelectorAll("[data-copy]")) {
  copier.addEventListener("click", async () => {
    await navigator.clipboard.writeText(copier.dataset.copy);
    copier.textContent = "Copied";
  });
}
