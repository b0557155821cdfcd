// The Ledger page: whether the ledger can be written, its checkpoints, and where they are published.

import { get } from "./api.js";
import { badge, clock, facts, h, heading } from "./dom.js";

const count = (number) => number.toLocaleString("en");

function log({ own, name, size, archived, root, time, checkpoint }) {
  return h("section.card", {},
    h("h2", {}, own ? "This sidecar's log" : "A replica's log"),
    facts([
      ["Name", h("code", {}, name)],
      ["Records", count(size) + (archived ? `, of which ${count(archived)} archived` : "")],
      ["Latest", time && clock(time)],
      ["Root", h("code", {}, root)],
    ]),
    h("h3", {}, "Signed checkpoint"),
    h("pre.scroll", {}, checkpoint));
}

const destination = ({ to, size, error }) =>
  h("div", {}, h("code", {}, to), " ", error ? badge(error, "bad") : size != null && badge(`${count(size)} records`, "good"));

export async function ledgerPage(page) {
  page.append(heading("Ledger", "Every decision is written here before it takes effect."));
  const { available, key, logs, published } = await get("ledger");
  page.append(
    h("div.card", {}, facts([
      ["State", available ? badge("Recording", "good") : badge("Cannot be written, so nothing is released", "bad")],
      ["Public key", h("code", {}, key)],
      ["Published", published.length ? published.map(destination) : ["Nowhere. See ", h("code", {}, "--publish-checkpoints"), "."]],
      ["To verify", ["This page trusts the sidecar. For an independent check, run ", h("code", {}, "holdshort ledger verify"), "."]],
    ])),
    ...logs.map(log));
}
