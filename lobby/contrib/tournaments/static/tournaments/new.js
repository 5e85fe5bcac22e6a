// Tells the server in which time zone the start was typed, and shows only the chosen kind's house rules.

import { byId } from "../lobby/js/page.js";

const form = byId("new-event");
const { rules, time_zone: timeZone } = form.elements;

function showHouseRules() {
  for (const fields of form.querySelectorAll("[data-rules]")) {
    fields.hidden = fields.dataset.rules !== rules.value;
  }
}

timeZone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
rules.addEventListener("change", showHouseRules);
// The browser restores the choice after this script has run, when the organiser comes back to the page.
addEventListener("pageshow", showHouseRules);
showHouseRules();
