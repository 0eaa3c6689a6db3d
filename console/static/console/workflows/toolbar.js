// Undo, drafts and publishing, alike on both pages.

import { byId, fill, h, showTrouble } from "./dom.js";
import { plainly } from "./issues.js";
import { setup } from "./server.js";
import { placeOf, tree } from "./tree.js";
import { counted } from "./words.js";
import { work } from "./work.js";

const dialog = byId("publishing");
const controls = dialog.querySelector("form").elements;
let newest = work.saved.basedOn;
let handingOver = false;

function showState() {
  const { basedOn, revision, live } = work.saved;
  const badge = (tone, text) => h(`span.tr-badge.tr-${tone}`, {}, text);
  const count = (tone, noun, found = work.issues.filter((issue) => issue.tone === tone).length) =>
    found > 0 && badge(tone, counted(found, noun));
  const saved = revision ? badge("accent", "Draft saved") : badge(live ? "good" : "neutral", `${live ? "Live" : "Off"} · version ${basedOn}`);
  fill(byId("state"), work.isDirty ? badge("accent", "Unsaved changes") : saved, count("bad", "fault"), count("warn", "warning"));
  if (!setup.mayEdit) return;
  byId("undo").disabled = !work.past.length;
  byId("redo").disabled = !work.future.length;
  byId("simulate")?.toggleAttribute("hidden", !revision || work.isDirty);
}

const query = () => (work.saved.revision ? "?draft" : "");

function markSaved(facts) {
  work.markSaved(facts);
  showTrouble(null);
  history.replaceState(null, "", location.pathname + query());
}

async function saveDraft(revision = work.saved.revision) {
  const [text, note] = [work.text, controls.note.value];
  const { taken, ...answer } = await work.ask("draft", { revision, note });
  if (!taken) {
    markSaved({ text, note, revision: answer.revision });
    byId("other-draft")?.remove();
    dialog.close();
  } else if (confirm(`${taken.author} has saved another draft of this workflow. Replace it with yours?`)) {
    await saveDraft(taken.revision);
  }
}

function note(id, heading, lines = []) {
  fill(byId(id), heading, h("ul", {}, lines.map((line) => h("li", {}, line)))).hidden = !heading;
}

async function showChanges() {
  const [review, changes] = await Promise.all([work.ask("review"), work.ask("changes")]);
  work.takeReview(review);
  const steps = tree();
  const linesOf = (tone) =>
    work.issues
      .filter((issue) => issue.tone === tone)
      .map((issue) => `${placeOf(issue, steps)}: ${plainly(issue)}`);
  const [faults, warnings] = [linesOf("bad"), linesOf("warn")];
  note("refusal", faults.length > 0 && "Fix these first:", faults);
  note("advice", warnings.length > 0 && "It can be published, but check these:", warnings);
  byId("changes").innerHTML = changes.html; // From a Django template, which escapes users' text.
  newest = changes.newest;
  const isBehind = newest !== work.saved.basedOn;
  controls.send.hidden = isBehind;
  controls.replace.hidden = !isBehind;
  controls.keep.hidden = !isBehind && !faults.length;
  controls.send.disabled = controls.replace.disabled = faults.length > 0;
  if (!dialog.open) dialog.showModal();
}

async function publish(basedOn) {
  const text = work.text;
  try {
    const { version } = await work.ask("publish", { based_on: basedOn, note: controls.note.value });
    markSaved({ text, basedOn: version, live: version, revision: 0, note: "" });
  } catch (error) {
    if (error.status === 409) return showChanges();
    throw error;
  }
  controls.note.value = "";
  dialog.close();
}

/** One at a time, so that a double click cannot conflict with itself. */
let isBusy = false;
const action = (act) => async (event) => {
  event.preventDefault();
  if (isBusy) return;
  isBusy = true;
  try {
    await act();
  } catch (error) {
    if (dialog.open) note("refusal", error.message);
    else showTrouble(error);
  } finally {
    isBusy = false;
  }
};

function undoByKey(event) {
  const isTyping = event.target.matches("input:not([type=checkbox])");
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if (isTyping || dialog.open || !["z", "y"].includes(key)) return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) work.redo();
  else work.undo();
}

export function startToolbar() {
  for (const name of ["edit", "review", "save"]) work.on(name, showState);
  for (const link of document.querySelectorAll("[data-same-work]")) {
    link.addEventListener("click", (event) => {
      link.search = query();
      handingOver = work.isDirty && !(event.ctrlKey || event.metaKey || event.shiftKey);
      if (handingOver) work.handOver();
    });
  }
  addEventListener("pageshow", () => (handingOver = false));
  addEventListener("beforeunload", (event) => work.isDirty && !handingOver && event.preventDefault());
  showState();
  work.review();
  if (!setup.mayEdit) return;

  controls.note.value = work.saved.note;
  byId("undo").addEventListener("click", () => work.undo());
  byId("redo").addEventListener("click", () => work.redo());
  document.addEventListener("keydown", undoByKey);
  byId("save-draft").addEventListener("click", action(saveDraft));
  byId("publish").addEventListener("click", action(showChanges));
  dialog.addEventListener("submit", action(() => publish(work.saved.basedOn)));
  controls.replace.addEventListener("click", action(() => publish(newest)));
  controls.keep.addEventListener("click", action(saveDraft));
  controls.cancel.addEventListener("click", () => dialog.close());
}
