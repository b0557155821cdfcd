// The Timeline page: when a run's verdicts arrived, and how long each request waited for them.

import { get } from "./api.js";
import { duration, empty, h, heading, svg } from "./dom.js";
import { archivedNote, searchForm, label, recordTable, subject } from "./records.js";

const MAX_RECORDS = 1000;
const TICKS = 4;

// Date.parse drops the microseconds.
const instant = ({ time }) => Date.parse(`${time.slice(0, 19)}Z`) + 1000 * parseFloat(time.slice(19));

/** Groups records into rows: first one for each guardrail of each run, and then one for each request. */
function rows(records) {
  const byName = new Map();
  for (const record of records) {
    const name = record.receipt ?? JSON.stringify([record.event, record.run, record.guardrail]);
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name).push(record);
  }
  const isGuardrail = ([{ event }]) => event === "clearance";
  return [...byName.values()].sort((one, other) => isGuardrail(other) - isGuardrail(one));
}

/** The shortest axis that holds `milliseconds` and has its ticks on round numbers. */
function roundSpan(milliseconds) {
  const power = 10 ** Math.floor(Math.log10(milliseconds / TICKS));
  return [1, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10].map((step) => step * power * TICKS).find((span) => span >= milliseconds);
}

/** What a request is doing from this record until its next. */
function stateAfter(record, before) {
  if (record.window != null) return before;
  if (record.event === "hold") return "held";
  if (["allow", "release"].includes(record.event)) return "sent";
  return record.event === "ask_failed" || (record.event === "outcome" && before === "held") ? before : null;
}

function track(row, scale, verdicts) {
  const at = (record) => `${scale.percent(record)}%`;
  const bars = [];
  let state = null;
  row.forEach((record, index) => {
    state = stateAfter(record, state);
    const next = row[index + 1];
    if (!state || (!next && record.window != null)) return;
    const width = (next ? scale.percent(next) : 100) - scale.percent(record);
    bars.push(svg("rect", { class: state, x: at(record), width: `${Math.max(0, width)}%`, y: 13, height: 14 }));
  });
  const line = (x, kind) => svg("line", { class: kind, x1: x, x2: x, y1: 0, y2: "100%" });
  const mark = (record) => svg("circle", { class: label(record)[1] ?? "plain", cx: at(record), cy: 20, r: 6 },
    svg("title", {}, `${label(record)[0]} at ${scale.offset(record)}`));
  const summary = row.map((record) => `${label(record)[0]} at ${scale.offset(record)}`).join(", ");
  return svg("svg", { class: "track", role: "img", "aria-label": summary },
    Array.from({ length: TICKS + 1 }, (_, tick) => line(`${(100 * tick) / TICKS}%`, "grid")),
    verdicts.map((record) => line(at(record), label(record)[1])),
    bars,
    row.filter(({ event }) => event !== "hold").map(mark));
}

function chart(records, scale) {
  // A verdict on the whole run is a line through every row.
  const verdicts = records.filter(({ verdict, request }) => ["allow", "deny"].includes(verdict) && !request);
  const ticks = Array.from({ length: TICKS + 1 }, (_, tick) => h("span", {}, duration((scale.span * tick) / TICKS)));
  const lane = (row) => {
    const [first] = row;
    const kind = first.event === "clearance" ? "guardrail" : first.event === "handoff" ? "handoff" : first.tool ?? first.rule;
    const name = h("div.name", {}, h("span", {}, subject(first)), h("span.hint", {}, [row.find(({ agent }) => agent)?.agent, kind].filter(Boolean).join(" · ")));
    name.style.paddingLeft = `${Math.min(first.depth, 6)}rem`;
    return h("div.lane", {}, name, track(row, scale, verdicts));
  };
  const key = (tone, text) => h("span", {}, h(`i.${tone}`), text);
  return h("div.card.chart", {},
    h("div.lane", {}, h("div"), h("div.ticks", {}, ticks)),
    rows(records).map(lane),
    h("div.legend", {}, key("held", "Held"), key("sent", "Upstream"), key("good", "Cleared or released"), key("bad", "Denied or dropped"), key("plain", "Start, end or outcome")));
}

export async function timelinePage(page, parameters) {
  const run = parameters.get("run");
  page.append(
    heading("Timeline", "One run, with its parents' verdicts and its sub-runs."),
    searchForm("timeline",
      h("input", { name: "run", value: run, required: "", "aria-label": "Run", placeholder: "A run's id", autocapitalize: "off" }),
      h("button.primary", {}, "Show")));
  if (!run) return page.append(empty("Choose a run", "Enter its id, or follow its link from a hold or a decision."));

  const { records, next, archived_until: archivedUntil } = await get("records", { run, timeline: true, limit: MAX_RECORDS });
  if (records.length === 0) return page.append(empty("No record names this run", "Check its id. Its records may have been archived."));

  const start = Math.min(...records.map(instant));
  const span = roundSpan(Math.max(1, ...records.map((record) => instant(record) - start)));
  const scale = {
    span,
    percent: (record) => (100 * (instant(record) - start)) / span,
    offset: (record) => `+${duration(instant(record) - start)}`,
  };
  const table = recordTable(scale.offset);
  table.add(records);
  if (next != null) page.append(h("p.problem", {}, `These are its first ${MAX_RECORDS} records. “holdshort ledger show” has them all.`));
  page.append(chart(records, scale), table.node, archivedNote(archivedUntil));
}
