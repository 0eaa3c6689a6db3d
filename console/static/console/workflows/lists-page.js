// A workflow as ordered lists: one for each prioritize and score step, or one of a ticket workflow's steps.

import { byId, fill, h, icon, redraw } from "./dom.js";
import { showIssues } from "./issues.js";
import { orderedList } from "./lists.js";
import { setup } from "./server.js";
import { card, settingsCards } from "./settings.js";
import { startToolbar } from "./toolbar.js";
import { tree } from "./tree.js";
import { work } from "./work.js";

const HINTS = {
  PriorityGroup: "An agent gets a ticket from the first group that has one for them.",
  Scorer: "Within that group, each scorer in turn changes the scores. The highest wins.",
  Step: "They run from the top.",
};
const page = byId("lists");

const listCard = ({ slot, schema, kind }, path = slot.path) => card(schema.title, HINTS[kind], path, orderedList(slot, schema));

function step(part) {
  if (part.node.step === "if") {
    const side = (list, at) => {
      const heading = h("h2.wf-branch-title", {}, icon("alt_route"), at ? "Otherwise" : part.title);
      return list.parts.length > 0 && h("section.wf-branch", {}, heading, list.parts.map(step));
    };
    return h("div.tr-stack", { "data-path": part.path }, part.lists.map(side));
  }
  if (part.lists.length) return listCard(part.lists[0], part.path);
  const line = h("p", {}, icon("arrow_downward"), h("span.wf-title", {}, part.title), part.summary);
  return h("div.wf-between", { "data-path": part.path }, line);
}

function draw(focus) {
  redraw(page, () => {
    const root = work.root;
    const steps = tree(root);
    const main = setup.routing ? h("div.tr-stack", { "data-path": "steps" }, steps.parts.map(step)) : listCard(steps);
    fill(page, main, h("div.tr-stack", {}, settingsCards(root)));
    showIssues(page);
  }, focus);
}

work.on("reshape", draw);
work.on("review", () => showIssues(page));
draw();
startToolbar();
