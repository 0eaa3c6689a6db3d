// Lists: filters that apply at once, selecting rows, and fetching further rows.

const filters = document.getElementById("filters");
const list = document.getElementById("list");
const rows = document.getElementById("rows");
const more = document.getElementById("more");
const selectAll = document.getElementById("select-all");

filters.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});
// Select2 announces its changes only through jQuery.
django.jQuery(filters).on("change", "select", () => filters.requestSubmit());

function showSelection() {
  if (!selectAll) return;
  const count = rows.querySelectorAll("input:checked").length;
  list.elements.scope.options[0].text = `${count} selected`;
  selectAll.checked = count > 0 && count === rows.rows.length;
  selectAll.indeterminate = count > 0 && !selectAll.checked;
  for (const button of list.querySelectorAll("[formaction]")) {
    button.disabled = count === 0 && list.elements.scope.value === "selected";
  }
}

list.addEventListener("change", ({ target }) => {
  if (target === selectAll) for (const box of rows.querySelectorAll("input")) box.checked = selectAll.checked;
  if (target.type === "checkbox") list.elements.scope.value = "selected";
  showSelection();
});

// The server looks through a bounded stretch of the table each time, so a rare match takes several requests.
async function fillTo(wanted) {
  for (let link; rows.rows.length < wanted && (link = more.querySelector("a")); ) {
    more.textContent = "Looking further…";
    const response = await fetch(link.href).catch(() => null);
    if (!response?.ok || response.redirected) return more.replaceChildren(link);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    rows.append(...page.querySelectorAll("#rows > tr"));
    more.replaceChildren(...page.querySelectorAll("#more > a"));
    showSelection();
  }
  document.getElementById("nothing").hidden = rows.rows.length > 0;
}

if (rows) {
  const perPage = Number(list.dataset.perPage);
  more.addEventListener("click", (event) => {
    if (!event.target.closest("a")) return;
    event.preventDefault();
    fillTo(rows.rows.length + perPage);
  });
  addEventListener("pageshow", showSelection);
  showSelection();
  fillTo(perPage);
}
