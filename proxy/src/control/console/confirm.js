// Every decision is confirmed in a dialog, which stays put while the list behind it moves.

import { session } from "./api.js";
import { h, notify, visible } from "./dom.js";

/** `act` gets the form's fields that are filled in, and returns what to tell the operator. */
export function confirm({ title, content, verb, tone, hint, act }) {
  const problem = h("p.problem", { role: "alert" });
  const submit = h(`button.${tone}`, {}, verb);
  const signed = session.name() ? `Recorded in the ledger as ${session.name()}.` : "Recorded in the ledger.";

  async function send(event) {
    event.preventDefault();
    submit.disabled = true;
    try {
      const fields = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
      notify(await act(Object.fromEntries(fields.filter(([, value]) => value))));
      dialog.close();
    } catch (error) {
      problem.textContent = visible(error.message);
      submit.disabled = false;
    }
  }

  const dialog = h("dialog", { "aria-labelledby": "confirm-title", close: () => dialog.remove() },
    h("form", { submit: send },
      h("h2", { id: "confirm-title", tabindex: -1, autofocus: "" }, title),
      content,
      h("label", { for: "why" }, "Reason ", h("span.hint", {}, "optional")),
      h("input", { id: "why", name: "why", maxlength: 250, autocomplete: "off" }),
      h("p.hint", {}, signed, hint && ` ${hint}`),
      problem,
      h("div.actions", {},
        h("button", { type: "button", click: () => dialog.close() }, "Cancel"),
        submit)));
  document.body.append(dialog);
  dialog.showModal();
}
