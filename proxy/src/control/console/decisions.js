// The Decisions page, which searches the ledger's records.

import { h, heading } from "./dom.js";
import { searchForm, recordTable } from "./records.js";
import { dayFields, filters, showRecords } from "./search.js";

const PAGE = 50;

const VIEWS = {
  decisions: ["All decisions", "allow,release,replay,drop,clearance,handoff,halt,resume,budget_reset"],
  passed: ["Allowed or released", "allow,release,replay"],
  dropped: ["Dropped", "drop"],
  clearances: ["Clearances", "clearance"],
  records: ["Every record"],
};

const isDecision = ({ verdict }) => verdict !== "start" && verdict !== "end";

export async function decisionsPage(page, parameters) {
  const search = parameters.get("search") ?? "";
  const view = Object.hasOwn(VIEWS, parameters.get("view")) ? parameters.get("view") : "decisions";
  const option = ([value, [name]]) => h("option", { value, selected: value === view }, name);
  page.append(
    heading("Decisions", "From the ledger, newest first. Days and times are in UTC."),
    searchForm("decisions",
      h("input", { type: "search", name: "search", value: search, "aria-label": "Search", placeholder: "Host, agent, user, run, rule, receipt, name…" }),
      h("select", { name: "view", "aria-label": "Show" }, Object.entries(VIEWS).map(option)),
      dayFields(parameters),
      h("button.primary", {}, "Search")));

  const [, event] = VIEWS[view];
  const query = { ...filters(parameters), limit: PAGE, ...(event && { event }) };
  const table = recordTable();
  const add = (records) => table.add(view === "decisions" ? records.filter(isDecision) : records);
  const advice = "Of a body or a query string, only the fields that a rule records can be searched.";
  await showRecords(page, query, add, [table.node], ["No record matches", advice]);
}
