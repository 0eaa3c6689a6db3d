// Puts each fault and warning on the innermost thing on the page that its path leads to.

import { h } from "./dom.js";
import { isWithin } from "./json.js";
import { work } from "./work.js";

// The server's words are for people who write JSON.
const PLAINER = [
  [/^The operator '(is|in)' takes .*/, "Choose a value."],
  [/^The operator '\w+' takes (.*)/, "Enter $1"],
  [/^Unknown field '\w+\.data\.'.*/, "Enter the key to read."],
  [/^List should have at least 1 item.*/, "Add at least one."],
  [/^String should match pattern '\^\[A-Za-z0-9\]\[A-Za-z0-9_\.-\]\*\$'.*/, "Enter a name of letters, digits, “.”, “-” and “_”."],
  [/^(Input|String) should/, "This should"],
];

export function plainly({ path, message }) {
  const plain = PLAINER.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
  const noun = path.match(/(step|group)s$/)?.[1];
  return noun ? plain.replace("at least one.", `at least one ${noun}.`) : plain;
}

/** Of `places`, the one whose path is the longest start of `path`. */
export function innermost(places, path, pathOf) {
  const around = places.filter((place) => isWithin(path, pathOf(place)));
  return around.reduce((best, place) => (pathOf(place).length >= pathOf(best).length ? place : best), around[0]);
}

export function showIssues(root, issues = work.issues) {
  root.querySelectorAll(".wf-issue").forEach((note) => note.remove());
  const places = [root, ...root.querySelectorAll("[data-path]")].filter((place) => "path" in place.dataset);
  for (const issue of issues) {
    const place = innermost(places, issue.path, (each) => each.dataset.path);
    place?.append(h(`p.wf-issue.tr-${issue.tone}`, {}, plainly(issue)));
  }
}
