// The Runs page, which sums up the latest records by their run.

import { badge, clock, h, heading, runLink } from "./dom.js";
import { searchForm, table } from "./records.js";
import { dayFields, filters, showRecords, userField } from "./search.js";

const RECORDS = 1000;
const COUNTED = { allow: "passed", release: "passed", replay: "passed", hold: "held", drop: "dropped" };

/** Records come newest first, so the first of a run is its latest. */
function note(runs, record) {
  if (record.run == null) return;
  if (!runs.has(record.run)) runs.set(record.run, { latest: record.time, passed: new Set(), held: new Set(), dropped: new Set() });
  const run = runs.get(record.run);
  run.agent ??= record.agent;
  run.user ??= record.user;
  run.ended ||= record.verdict === "end";
  run.denied ||= record.verdict === "deny" && record.request == null && record.key == null;
  run[COUNTED[record.event]]?.add(record.receipt);
}

function row([id, { latest, agent, user, denied, ended, passed, held, dropped }]) {
  const count = ({ size }, name) => h("td.count", { "data-name": name }, size);
  return h("tr", {},
    h("td.when", {}, clock(latest)),
    h("td.id", {}, runLink(id)),
    h("td", {}, agent),
    h("td", {}, user),
    h("td", {}, denied ? badge("Denied", "bad") : ended && badge("Ended")),
    count(passed, "passed"), count(held, "held"), count(dropped, "dropped"));
}

export async function runsPage(page, parameters) {
  page.append(
    heading("Runs", "The most recently active come first. Days and times are in UTC."),
    searchForm("runs", userField(parameters), dayFields(parameters), h("button.primary", {}, "Search")));
  const [runs, body, extent] = [new Map(), h("tbody"), h("p.hint.extent")];
  function add(records, isComplete) {
    records.forEach((record) => note(runs, record));
    body.replaceChildren(...[...runs].map(row));
    if (isComplete) extent.replaceChildren();
    else if (records.length > 0) extent.textContent = `These counts go back to ${clock(records.at(-1).time)}.`;
    if (runs.size === 0) extent.textContent = "None of these requests names a run.";
  }
  const query = { ...filters(parameters), event: ["clearance", ...Object.keys(COUNTED)].join(), limit: RECORDS };
  const titles = ["Last active", "Run", "Agent", "User", "State", "Passed", "Held", "Dropped"];
  await showRecords(page, query, add, [table(titles, body), extent], ["No run matches", "A run is listed once it has a verdict or a request."]);
}
