// What the pages that search the ledger share: a range of days, and reading further back.

import { get } from "./api.js";
import { empty, h, notify } from "./dom.js";
import { archivedNote } from "./records.js";

const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;

const dayField = (name, text, parameters) =>
  h("label.day", {}, text, h("input", { type: "date", name, value: parameters.get(name), min: "1970-01-01", max: "9998-12-31" }));

export const dayFields = (parameters) => [dayField("from", "From", parameters), dayField("to", "To", parameters)];

export const userField = (parameters) =>
  h("input.user", { name: "user", value: parameters.get("user"), "aria-label": "User", placeholder: "User", autocapitalize: "off" });

/** The filters in a page's URL, as `/v1/records` takes them. Days are in UTC, and both ends count. */
export function filters(parameters) {
  const [from, to] = ["from", "to"].map((name) => parameters.get(name) && Date.parse(parameters.get(name)));
  if ([from, to].some(Number.isNaN)) throw new Error("Write a day as in 2027-01-31.");
  if (from && to && from > to) throw new Error("The first day is after the last.");
  const day = (time) => new Date(time).toISOString().slice(0, 10);
  const given = {
    since: from && day(from),
    until: to && day(to + DAY_MILLISECONDS),
    user: parameters.get("user"),
    search: parameters.get("search"),
  };
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value));
}

/**
 * Passes the newest records that match `query` to `add`, and then appends `nodes` to the page, with a
 * button that reads on. If nothing matches, it shows the title and the advice in `nothing` instead.
 */
export async function showRecords(page, query, add, nodes, nothing) {
  const older = h("button.older", { click: () => load().catch((error) => notify(error.message)) }, "Look further back");
  const searching = page.appendChild(h("p.hint", { role: "status" }, "Searching…"));
  let cursor, archivedUntil;

  // One call searches only part of a large ledger, and the days that are wanted may lie far back.
  async function load() {
    older.disabled = true;
    try {
      let records;
      do {
        ({ records, next: cursor, archived_until: archivedUntil } = await get("records", { ...query, ...(cursor && { cursor }) }));
      } while (records.length === 0 && cursor != null && page.isConnected);
      older.hidden = cursor == null;
      add(records, cursor == null);
      return records.length > 0;
    } finally {
      older.disabled = false;
      searching.remove();
    }
  }

  page.append(...((await load()) ? [...nodes, older] : [empty(...nothing)]), archivedNote(archivedUntil));
}
