// Gives the scripts under test a page, from jsdom. Import it before any of them.

import { webcrypto } from "node:crypto";
import { JSDOM } from "jsdom";

const { window } = new JSDOM(
  `<p id="refusal" hidden data-sending="Still sending."></p><main id="main"></main>`,
  { url: "http://localhost/" },
);

const GLOBALS = "document location sessionStorage Event Node MutationObserver scrollY innerHeight";
for (const name of GLOBALS.split(" ")) {
  Object.defineProperty(globalThis, name, { value: window[name], configurable: true });
}
globalThis.addEventListener = window.addEventListener.bind(window);
// jsdom has no CSS.escape, and Node.js 18 has no global crypto.
globalThis.CSS = { escape: String };
globalThis.crypto ??= webcrypto;

/** Replace the page's content, and return the elements that have an id, by their id. */
export function show(html) {
  document.getElementById("main").innerHTML = html;
  return Object.fromEntries([...document.querySelectorAll("[id]")].map((element) => [element.id, element]));
}
