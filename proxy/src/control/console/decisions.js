// The Decisions page, which searches the ledger's records.

import { get } from "./api.js";
import { empty, h, heading, notify } from "./dom.js";
import { archivedNote, searchForm, recordTable } from "./records.js";

const PAGE = 50;

const VIEWS = {
  decisions: ["All decisions", "allow,release,replay,drop,clearance,handoff,halt,resume"],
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
    heading("Decisions", "From the ledger, newest first."),
    searchForm("decisions",
      h("input", { type: "search", name: "search", value: search, "aria-label": "Search", placeholder: "Host, agent, run, rule, receipt, name…" }),
      h("select", { name: "view", "aria-label": "Show" }, Object.entries(VIEWS).map(option)),
      h("button.primary", {}, "Search")));

  const [, event] = VIEWS[view];
  const query = { limit: PAGE, ...(search && { search }), ...(event && { event }) };
  const table = recordTable();
  const older = h("button.older", { click: () => load().catch((error) => notify(error.message)) }, "Look further back");
  let archivedUntil;

  async function load() {
    older.disabled = true;
    const { records, next, archived_until } = await get("records", query).finally(() => (older.disabled = false));
    table.add(view === "decisions" ? records.filter(isDecision) : records);
    query.cursor = next;
    archivedUntil = archived_until;
    older.hidden = next == null;
    return records.length > 0 || next != null;
  }

  if (await load()) page.append(table.node, older);
  else page.append(empty("No record matches", "Bodies and query strings are not in the ledger, so they cannot be searched."));
  page.append(archivedNote(archivedUntil));
}
