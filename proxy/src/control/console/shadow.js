// The Shadow page: the requests that went ahead, and that a shadow rule would have stopped.

import { h, heading } from "./dom.js";
import { recordTable, searchForm, table } from "./records.js";
import { dayFields, filters, showRecords, userField } from "./search.js";

const RECORDS = 200;
const RESULTS = { deny: "denied", hold: "held", fail: "failed on" };

export async function shadowPage(page, parameters) {
  page.append(
    heading("Shadow rules", "These requests went ahead, but would have been stopped if the shadow rules were enforced. Days and times are in UTC."),
    searchForm("shadow", userField(parameters), dayFields(parameters), h("button.primary", {}, "Search")));
  const [rules, body, extent, requests] = [new Map(), h("tbody"), h("p.hint.extent"), recordTable()];
  let count = 0;
  function add(records, isComplete) {
    // The release of a request's answer repeats what the shadow rules said of the request.
    const sent = records.filter(({ stage }) => stage !== "response");
    for (const { rule, would } of sent.flatMap(({ shadow }) => shadow).filter(({ would }) => would !== "allow")) {
      if (!rules.has(rule)) rules.set(rule, { deny: 0, hold: 0, fail: 0 });
      rules.get(rule)[would]++;
    }
    const cells = (counts) => Object.entries(RESULTS).map(([would, name]) => h("td.count", { "data-name": name }, counts[would]));
    body.replaceChildren(...[...rules].map(([rule, counts]) => h("tr", {}, h("td.subject", {}, rule), cells(counts))));
    requests.add(sent);
    count += sent.length;
    extent.textContent = isComplete ? "" : `These counts are of the latest ${count} such requests.`;
  }
  const query = { ...filters(parameters), shadow: true, event: "allow,release", limit: RECORDS };
  const titles = ["Rule", ...Object.values(RESULTS).map((name) => `Would have ${name}`)];
  const nothing = ["No shadow rule would have stopped anything", "A rule with “shadow: true” has no effect, but records what it would have done."];
  await showRecords(page, query, add, [table(titles, body), extent, requests.node], nothing);
}
