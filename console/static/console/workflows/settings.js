// What belongs to the workflow as a whole: its trigger, or its times, overrides and rankers.

import { h } from "./dom.js";
import { form } from "./forms.js";
import { choiceInput } from "./inputs.js";
import { orderedList } from "./lists.js";
import { named, resolve } from "./schema.js";
import { setup } from "./server.js";

export function card(title, hint, path, ...body) {
  const head = h("div.tr-card-head", {}, h("h2", {}, title), hint && h("span.wf-help", {}, hint));
  return h("section.tr-card", { "data-path": path }, head, body);
}

export function settingsCards(root) {
  const definition = named("Definition");
  const { settings: known, ...forTickets } = definition.properties;
  const strays = form(root, setup.routing ? definition : { properties: forTickets }, Object.keys(definition.properties));
  if (!setup.routing) {
    const triggers = Object.keys(setup.triggers).filter((name) => name !== forTickets.trigger.default);
    const trigger = choiceInput(root.child("trigger"), { title: "Runs when" }, triggers, (name) => setup.triggers[name]);
    return [card("Runs when", "", "trigger", h("div.tr-card-body.wf-field", {}, trigger)), strays];
  }
  const schema = resolve(known);
  const settings = root.child("settings").as("object");
  const listCard = (key) => {
    const list = schema.properties[key];
    const slot = settings.child(key, list.default);
    return card(list.title, list.description, slot.path, orderedList(slot, list));
  };
  return [
    card("Times and settings", "", "settings", h("div.tr-card-body", {}, form(settings, schema, ["overrides", "rankers"]))),
    listCard("overrides"),
    (setup.name === "default" || settings.child("rankers").isSet) && listCard("rankers"),
    strays,
  ];
}
