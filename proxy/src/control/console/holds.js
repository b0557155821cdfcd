// The Holds page, where an operator approves or denies held requests.

import { get, post } from "./api.js";
import { confirm } from "./confirm.js";
import { badge, duration, empty, facts, h, heading, link, notify, runLink } from "./dom.js";

const KINDS = { operator: ", a person", service: ", a service", key: " to post its clearance" };

const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON?.(value);

// Strings keep their quotes, so that "500" and 500 do not look alike.
const literal = (value) => JSON.stringify(value, null, 2);

function section(title, value) {
  if (value == null || value === "" || literal(value) === "{}") return null;
  const content = isObject(value)
    ? facts(Object.entries(value).map(([name, item]) => [name, literal(item)]), "fields")
    : h("pre", {}, typeof value === "string" ? value : literal(value));
  return h("section", {}, h("h3", {}, title), h("div.scroll", { tabindex: 0 }, content));
}

/** Where the run's labels came from, and where each value that the rules looked for was found. */
function labelSources({ labels = [], values = [] } = {}) {
  if (labels.length === 0) return null;
  const place = ({ label, host, path, tool }) =>
    [host && host + (path ?? ""), tool].filter(Boolean).join(" ") || (label === "user" ? "the user's messages" : "an unknown place");
  const found = (source) => `${source.certain ? "in" : "perhaps in"} ${place(source)} (${source.label})`;
  return h("section", {}, h("h3", {}, "What the run has read"), h("div.scroll", { tabindex: 0 }, facts([
    ...values.map(({ value, sources }) => [literal(value), sources.map(found).join("; ") || "not found in what was kept"]),
    ...labels.map((source) => [`Label ${source.label}`, `first from ${place(source)}`]),
  ], "fields")));
}

function target({ method, host, port, path, tool }) {
  if (host == null) return [h("span.method", {}, "TOOL"), " ", tool];
  const authority = [80, 443, null].includes(port) ? host : `${host}:${port}`;
  return [h("span.method", {}, method), " ", authority, h("span.path", {}, path)];
}

function contents(hold) {
  const body = section("Body", hold.body);
  const headers = section("Headers", hold.headers);
  const isFolded = hold.args != null;
  return [
    section("Recorded by the rule", hold.fields),
    section("Arguments", hold.args),
    section("Query", hold.query),
    labelSources(hold.label_sources),
    !isFolded && body,
    section("Body, in Base64", hold.body_base64),
    section(`Window ${hold.window}`, hold.text),
    hold.tool_calls?.length > 0 && section("Tool calls", hold.tool_calls),
    hold.truncated && h("p.hint", {}, "This request is large, so it is shown only when you approve or deny it."),
    (headers || (isFolded && body)) &&
      h("details", {}, h("summary", {}, "The rest of the request"), isFolded && body, headers),
  ];
}

async function decide(listed, guardrail, verdict) {
  const path = `holds/${encodeURIComponent(listed.id)}`;
  const hold = listed.truncated ? await get(path) : listed;
  const approves = verdict === "approve";
  const what = hold.stage === "response" ? "the answer to this request" : "this request";
  const extent = hold.session ? "this request, or the same one in a later turn of its session" : "exactly this request";
  confirm({
    title: `${approves ? "Approve" : "Deny"} ${what}?`,
    content: [h("p.target", {}, target(hold)), contents(hold)],
    verb: approves ? "Approve" : "Deny",
    tone: approves ? "primary" : "danger",
    hint: approves ? `The approval covers ${extent}, and can be used once.` : "The agent is told the reason.",
    act: (fields) => post(`${path}/${verdict}`, { ...fields, guardrail })
      .then(({ quorum, approved_by }) => {
        if (!approves) return "Denied.";
        return approved_by?.length < quorum ? "Your approval is recorded. The request waits for more." : "Approved.";
      }),
  });
}

function guardrailRow(hold, { guardrail, kind }) {
  const on = (verdict) => ({ click: () => decide(hold, guardrail, verdict).catch((error) => notify(error.message)) });
  // A policy that names no operators has no quorums, and the shared token may give either verdict.
  const { quorum = 1, approved_by = [], may_approve = true, may_deny = true } = hold.quorums?.[guardrail] ?? {};
  const from = approved_by.length > 0 ? `, from ${approved_by.join(" and ")}` : "";
  const progress = quorum > 1 ? `: ${approved_by.length} of ${quorum} approvals${from}` : KINDS[kind];
  return h("li", {},
    h("span", {}, "Waits for ", h("strong", {}, guardrail), progress,
      !may_approve && h("span.hint", {}, " · Someone else must approve")),
    hold.approvable.includes(guardrail) && h("span.actions", {},
      may_deny && h("button.deny", on("deny"), "Deny"),
      may_approve && h("button.primary.approve", on("approve"), "Approve")));
}

function card(hold) {
  return h("article.card.hold", { "data-id": hold.id },
    h("div.top", {},
      h("h2.target", {}, target(hold)),
      hold.stage !== "request" && badge("Answer held", "held"),
      !hold.caller_waiting && badge("Caller left; an approval covers its retry"),
      h("span.age")),
    h("div.columns", {},
      h("div.contents", {}, contents(hold)),
      facts([
        ["Agent", hold.agent],
        ["For", hold.user],
        ["Session", hold.session],
        // Without arguments, the name is only what the caller put in a header.
        ["Tool", hold.tool && [hold.tool, hold.args == null && h("span.hint", {}, " unverified")]],
        ["Rule", hold.rule],
        ["Run", runLink(hold.run)],
        ["Key", hold.key],
      ])),
    h("ul.waits", {}, hold.waits_for.map((entry) => guardrailRow(hold, entry))));
}

const stateOf = (hold) => JSON.stringify([hold.id, hold.receipt, hold.caller_waiting, hold.waits_for, hold.approvable, hold.quorums]);

function age({ since, expires }) {
  const whole = (milliseconds) => duration(Math.max(1, Math.round(milliseconds / 1000)) * 1000);
  return `held ${whole(Date.now() - Date.parse(since))} · ${whole(Date.parse(expires) - Date.now())} left`;
}

const ENDINGS = { approved: "was approved", denied: "was denied", expired: "ended with no verdict" };

/** The page that a webhook's link opens: one question, or how it ended. */
function questionPage(page, id) {
  const place = h("div.holds");
  page.append(heading("Holds", ["This is the request that your link names. ", link("holds", {}, "Show all holds.")]), place);
  const path = encodeURIComponent(id);
  const ending = ({ state, reason }) => empty(`This question ${ENDINGS[state] ?? "cannot be shown now"}`, reason);
  let shown;
  return async ({ holds }) => {
    // The list is limited, so a question that is not in it may still be open.
    const hold = holds.find((it) => it.id === id) ?? await get(`holds/${path}`).catch(() => null);
    const node = hold ? null : await get(`questions/${path}`).then(ending, (error) => empty("Not shown", error.message));
    const state = hold ? stateOf(hold) : node.textContent;
    if (state !== shown) place.replaceChildren(node ?? card(hold));
    if (hold) place.querySelector(".age").textContent = age(hold);
    shown = state;
  };
}

export function holdsPage(page, query) {
  if (query.has("id")) return questionPage(page, query.get("id"));
  const list = h("div.holds");
  const none = empty("Nothing is held", "A request appears here as soon as it has to wait.");
  const rest = h("p.hint");
  none.hidden = true;
  page.append(heading("Holds", "These requests wait until they are cleared."), none, list, rest);

  // A card that has not changed stays in place, and so keeps its focus, selection and scroll.
  let cards = new Map();
  return ({ holds, total }) => {
    const current = new Map(holds.map((hold) => {
      const state = stateOf(hold);
      const node = cards.get(state) ?? card(hold);
      node.querySelector(".age").textContent = age(hold);
      return [state, node];
    }));
    for (const [state, node] of cards) if (!current.has(state)) node.remove();
    let next = list.firstChild;
    for (const node of current.values()) {
      if (node === next) next = next.nextSibling;
      else list.insertBefore(node, next);
    }
    cards = current;
    none.hidden = holds.length > 0;
    rest.textContent = total > holds.length ? `${total - holds.length} more are not shown.` : "";
  };
}
