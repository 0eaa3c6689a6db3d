// One agent's next tickets, under what is on the screen and under the live version.

import { byId, fill, h } from "./dom.js";
import { get, latest, setup } from "./server.js";
import { partsIn, tree } from "./tree.js";
import { describeValue, roughly } from "./words.js";
import { work } from "./work.js";

const [search, found, outcome] = ["agent", "agents", "outcome"].map(byId);
let agent = null;

const say = (text) => h("p.wf-help", {}, text);
const fail = (error) => fill(outcome, h("p.wf-issue.tr-bad", {}, error.message));
const signed = (milliseconds) => `${milliseconds < 0 ? "−" : "+"}${roughly(milliseconds)}`;

function effect({ scorer, applied, before, after, error, message }) {
  const change = error ? "failed" : !applied ? "not applied" : after === before ? "no change" : signed(after - before);
  return h(`li${error ? ".wf-danger" : ""}`, { title: message }, h("span", {}, scorer), h("span", {}, change));
}

function ticket(each, place, others) {
  const was = others?.findIndex((other) => other.id === each.id);
  const moved = was < 0 ? ["accent", "new"] : was > place ? ["good", `↑ ${was - place}`] : was < place && ["warn", `↓ ${place - was}`];
  return h(
    "li.wf-ticket",
    { title: describeValue(each.attributes) },
    h("div.wf-inline", {}, h("span.wf-place", {}, place + 1), h("span.wf-title", {}, each.id), moved && h(`span.tr-badge.tr-${moved[0]}`, {}, moved[1])),
    each.subject && h("p.wf-subject", {}, each.subject),
    h("p.wf-help", {}, `In “${each.group}”`),
    h("ul.wf-effects", {}, each.scorers.map(effect), h("li.wf-total", {}, h("span", {}, "score"), h("span", {}, signed(each.score).replace("+", "")))),
  );
}

function column(title, { refusal, tickets }, others) {
  const body = tickets?.length ? h("ol", {}, tickets.map((each, place) => ticket(each, place, others))) : say(refusal ?? "Nothing is waiting for them.");
  return h("section", { "aria-label": title }, h("h3.wf-label", {}, title), body);
}

function show({ draft, live, follows }) {
  outcome.classList.remove("wf-stale");
  const liveTitle = live.workflow && live.workflow !== setup.name ? `Live: ${live.workflow}` : "Live";
  fill(
    outcome,
    follows && follows !== setup.name && say(`${agent.name || agent.id} follows “${follows}”. This is how it would be if they followed “${setup.name}”.`),
    h("div.wf-columns", {}, column("Draft", draft, live.tickets), column(liveTitle, live)),
  );
}

const refresh = latest(() => work.ask("preview", { agent: agent.id }), show, fail, 300);

function afterEdit() {
  if (!agent) return;
  outcome.classList.add("wf-stale");
  // Each try calls the remote scorer, and a half-typed queue name would leave messages that nobody reads.
  const callsOut = partsIn(tree()).some(({ node }) => node.scorer === "remote" && node.enabled !== false);
  if (callsOut) fill(outcome, say("This calls a remote scorer, so it waits for you to press Refresh.")).classList.remove("wf-stale");
  else refresh();
}

function offer(options) {
  fill(found, options).hidden = !options.length;
  search.ariaExpanded = options.length > 0;
  highlight(found.querySelector("[role=option]"));
}

function highlight(option) {
  for (const each of found.children) each.ariaSelected = each === option;
  search.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}

function showAgents({ agents }) {
  if (document.activeElement !== search) return;
  const option = (each, at) => {
    const onclick = () => {
      agent = each;
      search.value = each.name || each.id;
      offer([]);
      refresh();
    };
    return h("li", { role: "option", id: `agent-${at}`, onclick }, each.name, h("span.tr-muted", {}, each.id));
  };
  offer(agents.length ? agents.map(option) : [h("li.tr-muted", {}, "No agent matches.")]);
}

function chooseByKey(event) {
  const current = found.querySelector("[aria-selected=true]");
  const next = { ArrowDown: current?.nextSibling, ArrowUp: current?.previousSibling }[event.key];
  if (next) highlight(next);
  else if (event.key === "Enter") current?.click();
  else if (event.key === "Escape") offer([]);
  else return;
  event.preventDefault();
}

export function startPreview() {
  if (!search) return;
  const find = latest(() => get("agents", { q: search.value }), showAgents, fail, 120);
  search.addEventListener("input", find);
  search.addEventListener("focus", find);
  search.addEventListener("keydown", chooseByKey);
  search.addEventListener("blur", () => offer([]));
  found.addEventListener("mousedown", (event) => event.preventDefault()); // Or the blur would come before the click.
  byId("refresh").addEventListener("click", () => (agent ? refresh() : search.focus()));
  work.on("edit", afterEdit);
  work.on("save", () => agent && refresh());
  fill(outcome, say("Pick an agent to compare their next tickets under this draft and under the live version. Nothing is assigned."));
}
