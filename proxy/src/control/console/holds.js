// The requests that are waiting, and the operator's verdict on them.

import { post } from "./api.js";
import { confirm } from "./confirm.js";
import { badge, duration, empty, facts, h, heading, runLink } from "./dom.js";

const KINDS = { operator: "a person", service: "a service", key: "a clearance" };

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

function target({ method, host, port, path, tool }) {
  if (host == null) return [h("span.method", {}, "TOOL"), " ", tool];
  const authority = [80, 443, undefined].includes(port) ? host : `${host}:${port}`;
  return [h("span.method", {}, method), " ", authority, h("span.path", {}, path)];
}

function contents(hold) {
  const body = section("Body", hold.body);
  const headers = section("Headers", hold.headers);
  const isFolded = hold.args != null;
  return [
    section("Arguments", hold.args),
    section("Query", hold.query),
    !isFolded && body,
    hold.body_shown === false && h("p.problem", {}, "It has a body that cannot be shown as text."),
    (headers || (isFolded && body)) &&
      h("details", {}, h("summary", {}, "The rest of the request"), isFolded && body, headers),
  ];
}

function decide(hold, guardrail, verdict) {
  const approves = verdict === "approve";
  const what = hold.stage === "response" ? "the answer to this request" : "this request";
  confirm({
    title: `${approves ? "Approve" : "Deny"} ${what}?`,
    content: [h("p.target", {}, target(hold)), contents(hold)],
    verb: approves ? "Approve" : "Deny",
    tone: approves ? "primary" : "danger",
    hint: approves ? "It covers exactly this request, once." : "The agent is told the reason.",
    act: (fields) => post(`holds/${encodeURIComponent(hold.id)}/${verdict}`, { ...fields, guardrail })
      .then(() => (approves ? "Approved." : "Denied.")),
  });
}

function wait(hold, { guardrail, kind }) {
  return h("li", {},
    h("span", {}, "Waits for ", h("strong", {}, guardrail), `, ${KINDS[kind]}`),
    kind === "operator" && h("span.actions", {},
      h("button.deny", { click: () => decide(hold, guardrail, "deny") }, "Deny"),
      h("button.primary.approve", { click: () => decide(hold, guardrail, "approve") }, "Approve")));
}

function card(hold) {
  return h("article.card.hold", { "data-id": hold.id },
    h("div.top", {},
      h("h2.target", {}, target(hold)),
      hold.stage === "response" && badge("Answer held", "held"),
      !hold.caller_waiting && badge("Caller left; an approval covers its retry"),
      h("span.age")),
    h("div.columns", {},
      h("div.contents", {}, contents(hold)),
      facts([
        ["Agent", hold.agent],
        ["For", hold.user],
        ["Tool", hold.tool],
        ["Rule", hold.rule],
        ["Run", runLink(hold.run)],
        ["Key", hold.key],
      ])),
    h("ul.waits", {}, hold.waits_for.map((entry) => wait(hold, entry))));
}

function age({ since, expires }) {
  const whole = (milliseconds) => duration(Math.max(1, Math.round(milliseconds / 1000)) * 1000);
  return `held ${whole(Date.now() - Date.parse(since))} · ${whole(Date.parse(expires) - Date.now())} left`;
}

export const needsPerson = (hold) => hold.waits_for.some(({ kind }) => kind === "operator");

export function holdsPage(page) {
  const list = h("div.holds");
  const none = empty("Nothing is held", "A request appears here as soon as it has to wait.");
  none.hidden = true;
  page.append(heading("Holds", "Nothing here goes on until it is cleared."), none, list);

  // A card that has not changed stays in place, and so keeps its focus, selection and scroll.
  let cards = new Map();
  return (holds) => {
    const ordered = [...holds.filter(needsPerson), ...holds.filter((hold) => !needsPerson(hold))];
    const current = new Map(ordered.map((hold) => {
      const state = JSON.stringify([hold.id, hold.caller_waiting, hold.waits_for]);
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
  };
}
