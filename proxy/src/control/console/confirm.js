// Every decision is confirmed in a dialog, so that a change in the list cannot redirect a click.

import { session } from "./api.js";
import { filledFields, h, notify, visible } from "./dom.js";

/** `act` gets the non-empty fields, and returns a message for the operator. */
export function confirm({ title, content, verb, tone, hint, act }) {
  const problem = h("p.problem", { role: "alert" });
  const submit = h(`button.${tone}`, {}, verb);
  const signed = session.name() ? `Recorded in the ledger as ${session.name()}.` : "Recorded in the ledger.";

  async function send(event) {
    event.preventDefault();
    submit.disabled = true;
    try {
      notify(await act(filledFields(event.target)));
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
