// Everything that can be added to this workflow. Drag it to the canvas, or press it.

import { iconOf } from "./canvas.js";
import { fill, h } from "./dom.js";
import { blank, choicesFor, named, nounOf } from "./schema.js";
import { setup } from "./server.js";
import { capital } from "./words.js";

const SHELVES = setup.routing ? { Step: "Steps", PriorityGroup: "Groups", Scorer: "Scorers" } : { Step: "Steps" };

export function drawPalette(element, { ondrag, onpress }) {
  const item = (kind) => (schema) => {
    const title = schema.kind === kind ? capital(nounOf(schema)) : schema.title;
    const fresh = () => ({ kind, title, node: blank(schema) });
    const onmousedown = (event) => {
      if (event.button !== 0) return;
      event.preventDefault();
      ondrag(event, fresh());
    };
    const attributes = { type: "button", title: schema.description, onmousedown, onclick: () => onpress(fresh()) };
    return h(`button.wf-offer.wf-kind-${kind}`, attributes, iconOf(kind, blank(schema)), h("span", {}, title));
  };
  const shelf = ([kind, heading]) =>
    h("div", { role: "group", "aria-label": heading }, h("h2", {}, heading), choicesFor(named(kind)).map(item(kind)));
  fill(element, Object.entries(SHELVES).map(shelf), h("p.wf-help", {}, "Drag one onto the canvas, or click to add it."));
}
