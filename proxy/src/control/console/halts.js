// Halting and resuming, and the banner that every page shows meanwhile.

import { post } from "./api.js";
import { confirm } from "./confirm.js";
import { byId, h } from "./dom.js";

const whom = (agent) => (agent == null ? "every agent" : agent);

export function askToHalt() {
  confirm({
    title: "Halt",
    content: [
      h("p", {}, "Held requests are dropped, open streams are cut, and new requests are refused until someone resumes."),
      h("label", { for: "agent" }, "Agent ", h("span.hint", {}, "empty for every agent")),
      h("input", { id: "agent", name: "agent", autocomplete: "off", autocapitalize: "off" }),
    ],
    verb: "Halt now",
    tone: "danger",
    act: (fields) => post("halt", fields).then(() => `Halted ${whom(fields.agent)}.`),
  });
}

function askToResume(agent) {
  confirm({
    title: `Resume ${whom(agent)}?`,
    content: h("p", {}, "The policy decides again. What was dropped stays dropped."),
    verb: "Resume",
    tone: "primary",
    act: (fields) => post("resume", { ...fields, agent }).then(() => `Resumed ${whom(agent)}.`),
  });
}

let shown;

export function showHalts(halts) {
  if (shown === JSON.stringify(halts)) return;
  shown = JSON.stringify(halts);
  const banner = ({ agent, who, why }) => h("div.banner.halted", {},
    h("span", {}, h("strong", {}, `Halted: ${whom(agent)}.`), who && ` By ${who}.`, why && ` ${why}`),
    h("button", { click: () => askToResume(agent) }, "Resume…"));
  byId("halts").replaceChildren(...halts.map(banner));
}
