// Signing in through OpenID Connect. Only this tab has the attempt, so no other page can finish it.

import { send } from "./api.js";

const post = (step, fields) =>
  send(`sign-in/${step}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) });

export const offersSignIn = () => send("info").then(({ openid }) => Boolean(openid), () => false);

/** Sends the browser to the provider. */
export async function startSignIn() {
  const { url, attempt } = await post("start", { redirect_uri: new URL(".", location).href });
  sessionStorage.setItem("sign-in", JSON.stringify({ attempt, page: location.hash }));
  location.assign(url);
}

/** Returns a session, if the browser has just come back from the provider. */
export async function finishSignIn() {
  const answer = new URLSearchParams(location.search);
  if (!answer.has("code") && !answer.has("error")) return null;
  const begun = JSON.parse(sessionStorage.getItem("sign-in"));
  sessionStorage.removeItem("sign-in");
  // The code leaves the address bar and the history, and a link to a hold still leads there.
  history.replaceState(null, "", location.pathname + (begun?.page ?? ""));
  if (!begun) throw new Error("This tab did not begin that sign-in.");
  if (answer.has("error")) throw new Error(`The provider refused the sign-in: ${answer.get("error")}.`);
  const fields = { attempt: begun.attempt, state: answer.get("state") ?? "", code: answer.get("code") };
  return (await post("finish", fields)).session;
}
