// A table that summarises ledger records. A click on a row's number shows the raw record.

import { badge, clock, duration, filledFields, h, runLink } from "./dom.js";

const VERDICTS = {
  allow: ["Cleared", "good"],
  deny: ["Denied", "bad"],
  start: ["Run started"],
  end: ["Run ended"],
};

const EVENTS = {
  allow: ["Allowed", "good"],
  release: ["Released", "good"],
  replay: ["Replayed", "good"],
  hold: ["Held", "held"],
  drop: ["Dropped", "bad"],
  halt: ["Halted", "bad"],
  resume: ["Resumed"],
  budget_reset: ["Budget reset"],
  ask_failed: ["No verdict", "held"],
  breaker: ["Breaker opened", "bad"],
};

/** A record's display name and colour class. */
export function label(record) {
  if (record.event === "clearance") return VERDICTS[record.verdict];
  if (record.event === "handoff") return record.permitted ? ["Handed off", "good"] : ["Handoff refused", "bad"];
  return EVENTS[record.event] ?? [record.event[0].toUpperCase() + record.event.slice(1)];
}

export function subject({ event, method, host, path, tool, guardrail, from, agent, owner, budget, user, session, run }) {
  if (host != null) return `${method} ${host}${path ?? ""}`;
  if (event === "handoff") return `${from ?? "?"} → ${agent ?? "?"}`;
  if (event === "budget_reset") return `${budget} for ${user ?? session ?? run ?? agent}`;
  if (event === "halt" || event === "resume") return agent ?? "every agent";
  return tool ?? guardrail ?? owner ?? "";
}

function details(record) {
  return [
    record.window != null && `window ${record.window}`,
    record.outcome?.replace("_", " "),
    record.status,
    record.code,
    record.failure && `${record.guardrail}: ${record.failure}`,
    record.fallback && `falls back to ${record.fallback}`,
    record.event !== "outcome" && record.rule && `rule ${record.rule}`,
    record.required?.length > 0 && `${record.event === "hold" ? "for" : "cleared by"} ${record.required.join(", ")}`,
    record.held_us > 0 && `held ${duration(record.held_us / 1000)}`,
    ...Object.entries(record.fields ?? {}).filter(([, value]) => value != null).map(([name, value]) => `${name} ${JSON.stringify(value)}`),
    ...(record.event === "outcome" ? [] : record.shadow ?? []).map(({ rule, would }) => `shadow rule ${rule} would ${would}`),
    record.who && `by ${record.who}`,
    record.why && `“${record.why}”`,
  ].filter(Boolean).join(" · ");
}

function row(record, when) {
  let source;
  function toggle({ currentTarget }) {
    source?.remove();
    source = source ? null : h("tr.source", {}, h("td", { colspan: 6 }, h("pre", {}, JSON.stringify(record, null, 2))));
    if (source) line.after(source);
    currentTarget.setAttribute("aria-expanded", Boolean(source));
  }
  const line = h("tr", {},
    h("td.when", {}, when(record)),
    h("td", {}, badge(...label(record))),
    h("td.subject", {}, subject(record)),
    h("td.grounds", {}, details(record)),
    h("td.run", {}, record.agent && h("div", {}, record.agent), record.user && h("div.hint", {}, `for ${record.user}`), runLink(record.run)),
    h("td.seq", {}, h("button.quiet", { click: toggle, "aria-expanded": "false", "aria-label": `Record ${record.seq}` }, `#${record.seq}`)));
  return line;
}

/** Says that a search missed the records before `time`, if the answer had such a time. */
export const archivedNote = (time) =>
  time == null ? "" : h("p.archived", {}, `Records before ${time} are archived, and are not shown. “holdshort ledger tail --archive” searches them.`);

export const table = (titles, body) =>
  h("div.card.flush", {}, h("table", {}, h("thead", {}, h("tr", {}, titles.map((title) => h("th", { scope: "col" }, title)))), body));

export function recordTable(when = (record) => clock(record.time)) {
  const body = h("tbody");
  return {
    node: table(["Time", "Event", "What", "Why", "Run", "Record"], body),
    add: (records) => records.forEach((record) => body.append(row(record, when))),
  };
}

/** A form whose fields go into the page's URL, so that a search can be bookmarked. */
export function searchForm(page, ...fields) {
  function submit(event) {
    event.preventDefault();
    const address = `#${page}?${new URLSearchParams(filledFields(event.target))}`;
    if (location.hash === address) dispatchEvent(new Event("hashchange"));
    else location.hash = address;
  }
  return h("form.search", { role: "search", submit }, fields);
}
