// Halting and resuming, and the banner that every page shows during a halt.

import { post } from "./api.js";
import { confirm } from "./confirm.js";
import { byId, h } from "./dom.js";

const agentName = (agent) => (agent == null ? "every agent" : agent);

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
    act: (fields) => post("halt", fields).then(() => `Halted ${agentName(fields.agent)}.`),
  });
}

function askToResume(agent) {
  confirm({
    title: `Resume ${agentName(agent)}?`,
    content: h("p", {}, "New requests are judged by the policy again. Dropped requests are not sent."),
    verb: "Resume",
    tone: "primary",
    act: (fields) => post("resume", { ...fields, agent }).then(() => `Resumed ${agentName(agent)}.`),
  });
}

let shown;

export function showHalts(halts) {
  if (shown === JSON.stringify(halts)) return;
  shown = JSON.stringify(halts);
  const banner = ({ agent, who, why }) => h("div.banner.halted", {},
    h("span", {}, h("strong", {}, `Halted: ${agentName(agent)}.`), who && ` By ${who}.`, why && ` ${why}`),
    h("button", { click: () => askToResume(agent) }, "Resume…"));
  byId("halts").replaceChildren(...halts.map(banner));
}
