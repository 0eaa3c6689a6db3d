// The form of whatever is selected on the canvas, with buttons for all that dragging can do.

import { iconOf } from "./canvas.js";
import { h, iconButton, select } from "./dom.js";
import { form } from "./forms.js";
import { isWithin } from "./json.js";
import { setup } from "./server.js";
import { listsIn } from "./tree.js";
import { titleOf } from "./words.js";
import { work } from "./work.js";

function nameOf(list) {
  if (!list.owner) return "Main path";
  const own = list.kind === "Step" ? `${list.owner.title} › ${list.schema.title}` : `${list.owner.title} (step ${list.owner.slot.key + 1})`;
  return list.owner.list.owner ? `${nameOf(list.owner.list)} › ${own}` : own;
}

export function inspect(part, steps, actions) {
  const { key, holder } = part.slot;
  const elsewhere = listsIn(steps).filter((list) => list.kind === part.kind && list !== part.list && !isWithin(list.slot.path, part.path));
  const moveTo = (list) => actions.drop(list, list.parts.length, { part });
  const title = () => titleOf(part.node, part.schema, part);
  const heading = h("h2.wf-title", {}, title());
  work.on("edit", () => (heading.textContent = title()), heading);
  return h(
    "div.wf-inspected",
    { "data-path": part.path },
    h(
      `div.wf-inline.wf-kind-${part.kind}`,
      {},
      iconOf(part.kind, part.node),
      heading,
      iconButton("arrow_upward", "Move up", () => actions.shift(part, -1), { disabled: key === 0 }),
      iconButton("arrow_downward", "Move down", () => actions.shift(part, 1), { disabled: key === holder.length - 1 }),
      iconButton("content_copy", "Duplicate", () => actions.duplicate(part)),
      iconButton("delete", "Remove", () => actions.remove(part)),
    ),
    part.schema.description && h("p.tr-muted", {}, part.schema.description),
    form(part.slot, part.schema, part.lists.map((list) => list.slot.key)),
    setup.mayEdit && elsewhere.length > 0 &&
      h("div.wf-form", {}, select("Move to", elsewhere.map((list) => [list, nameOf(list)]), undefined, moveTo, "Move to another branch or step…")),
  );
}
