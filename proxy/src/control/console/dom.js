// Helpers that build the page. Every string becomes a text node, so nothing that an agent sends is parsed as markup.

const SVG = "http://www.w3.org/2000/svg";

// Characters that could hide or reorder what a person is about to approve.
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

export function visible(text) {
  const code = (character) => character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  return String(text).replace(INVISIBLE, (character) => `⟨U+${code(character)}⟩`);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child == null || child === false) continue;
    node.append(child instanceof Node ? child : visible(child));
  }
  return node;
}

/** `h("p.hint", {id: "x"}, "text")`. A function as an attribute's value becomes an event listener. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  return fill(node, attributes, children);
}

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

export const byId = (id) => document.getElementById(id);

/** A form's non-empty fields, trimmed. */
export function filledFields(form) {
  const fields = [...new FormData(form)].map(([name, value]) => [name, value.trim()]);
  return Object.fromEntries(fields.filter(([, value]) => value));
}

export const heading = (title, summary) =>
  h("div.heading", {}, h("h1", { tabindex: -1 }, title), h("p", {}, summary));

export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, {}, text);

export const empty = (title, advice) =>
  h("div.card.empty", {}, h("h2", {}, title), h("p", {}, advice));

/** A definition list of names and values. Missing values are left out. */
export function facts(pairs, kind = "facts") {
  const given = pairs.filter(([, value]) => value != null);
  const row = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h(`dl.${kind}`, {}, given.map(row));
}

export const link = (page, parameters, text) =>
  h("a", { href: `#${page}?${new URLSearchParams(parameters)}` }, text);

export const runLink = (run) => (run == null ? null : link("timeline", { run }, run));

export const clock = (time) => `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;

export function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 10) return `${+milliseconds.toFixed(1)} ms`;
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (seconds < 10) return `${+(milliseconds / 1000).toFixed(2)} s`;
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return `${Math.round(seconds / 3600)} h`;
}

let noticeTimer;

export function notify(text) {
  byId("notice").textContent = visible(text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), 6000);
}
