// Signing in, choosing the page, and keeping holds and halts up to date.

import { events, get, session } from "./api.js";
import { decisionsPage } from "./decisions.js";
import { byId, h, visible } from "./dom.js";
import { askToHalt, showHalts } from "./halts.js";
import { holdsPage } from "./holds.js";
import { ledgerPage } from "./ledger.js";
import { policyPage } from "./policy.js";
import { runsPage } from "./runs.js";
import { shadowPage } from "./shadow.js";
import { finishSignIn, offersSignIn, startSignIn } from "./sign-in.js";
import { timelinePage } from "./timeline.js";

const POLL_MILLISECONDS = 1000;

// A page that wants the holds returns a function, which is called with them at each poll.
const PAGES = new Map([
  ["holds", holdsPage],
  ["decisions", decisionsPage],
  ["runs", runsPage],
  ["timeline", timelinePage],
  ["shadow", shadowPage],
  ["policy", policyPage],
  ["ledger", ledgerPage],
]);

let page, onHolds, timer;
let polls = 0;

async function showPage() {
  if (!session.token()) return;
  const [asked, query] = location.hash.slice(1).split("?");
  const name = PAGES.has(asked) ? asked : "holds";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  const current = (page = h("div", { id: name + "-page" }));
  document.querySelector("main").replaceChildren(current);
  onHolds = null;
  try {
    const drawn = PAGES.get(name)(current, new URLSearchParams(query));
    current.querySelector("h1").focus();
    const listener = await drawn;
    if (current === page) onHolds = listener;
  } catch (error) {
    current.append(h("p.problem", { role: "alert" }, error.message));
  }
  poll();
}

async function poll() {
  clearTimeout(timer);
  if (!session.token()) return;
  const thisPoll = ++polls;
  try {
    const [held, { halts }, operator] = await Promise.all([get("holds"), get("halts"), get("operator")]);
    if (thisPoll !== polls) return;
    showOperator(operator);
    const waiting = held.holds.filter(({ approvable }) => approvable.length > 0).length;
    byId("count").textContent = waiting || "";
    document.title = waiting ? `(${waiting}) Holdshort` : "Holdshort";
    byId("offline").textContent = "";
    showHalts(halts);
    onHolds?.(held);
  } catch (error) {
    if (thisPoll !== polls) return;
    byId("offline").textContent = `${error.message} What you see may be out of date.`;
  }
  timer = setTimeout(poll, POLL_MILLISECONDS);
}

// A change of policy can change the role, so this is done at each poll.
function showOperator({ name, role }) {
  if (name) session.open(session.token(), name, true);
  byId("operator").textContent = name ? visible(`${name}, ${role}`) : "";
  byId("console").dataset.role = role;
}

function start() {
  byId("sign-in").hidden = Boolean(session.token());
  byId("console").hidden = !session.token();
  if (session.token()) return void showPage();
  byId("token").focus();
  offersSignIn().then((isOffered) => {
    byId("openid").hidden = !isOffered;
    byId("use-token").classList.toggle("primary", !isOffered);
  });
}

function signOut(problem) {
  polls++;
  session.close();
  document.title = "Holdshort";
  document.querySelector("dialog")?.close();
  document.querySelector("main").replaceChildren();
  showHalts([]);
  byId("sign-in-problem").textContent = visible(problem);
  byId("operator").textContent = "";
  start();
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  const token = byId("token").value.trim();
  byId("token").value = "";
  if (!/^[!-~]+$/.test(token)) return signOut("That is not the operator token.");
  session.open(token, byId("name").value.trim());
  start();
});
byId("sign-out").addEventListener("click", () => signOut(""));
byId("halt").addEventListener("click", askToHalt);
byId("openid-start").addEventListener("click", () => startSignIn().catch((error) => signOut(error.message)));
events.addEventListener("refused", () => {
  if (!session.token()) return;
  signOut(session.isPersonal() ? "Your session has ended. Sign in again." : "That is not the operator token.");
});
events.addEventListener("changed", poll);
addEventListener("hashchange", showPage);
try {
  const token = await finishSignIn();
  if (token) session.open(token, "", true);
} catch (error) {
  byId("sign-in-problem").textContent = visible(error.message);
}
start();
