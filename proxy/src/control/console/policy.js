// The Policy page. The policy in force may be older than its file, if a reload failed.

import { get } from "./api.js";
import { facts, h, heading } from "./dom.js";

export async function policyPage(page) {
  page.append(heading("Policy", "This is the policy in force. The record of each decision has its digest."));
  const { digest, owner, serial, audience, rules, guardrails, text } = await get("policy");
  const line = (content) => h(/^\s*#/.test(content) ? "li.comment" : "li", {}, content);
  page.append(
    h("div.card", {}, facts([
      ["Digest", h("code", {}, digest)],
      ["Owner", owner],
      ["Serial", serial],
      ["Audience", audience],
      ["Rules", rules],
      ["Guardrails", Object.keys(guardrails).join(", ") || "None"],
    ])),
    h("ol.card.listing", {}, text.trimEnd().split(/\r?\n/).map(line)));
}
