// The scoreboard's buttons. One with a token is sent to the laptop, and one with items opens a menu on this phone.

import { ask, byId, showAll, showCards, texts, write } from "./page.js";

const DOUBLE_TAP = 400; // ms
const READING = 1000; // ms; a tap that comes sooner after a button changed was meant for what was there before
const RECEIPT_STAYS = { good: 1200, warn: 5000 }; // ms
const RECEIPTS = { 204: "done", 409: "late", 422: "failed", 429: "hasty" }; // by status

let tappedAt = -Infinity;
let receiptTimer = null;
let presses = 0;

function receipt(tone, text) {
  clearTimeout(receiptTimer);
  write(byId("receipt"), text);
  byId("receipt").dataset.tone = tone;
  byId("receipt").hidden = false;
  if (tone in RECEIPT_STAYS) receiptTimer = setTimeout(() => (byId("receipt").hidden = true), RECEIPT_STAYS[tone]);
}

async function send({ label, token }, number) {
  const own = ++presses;
  receipt("wait", texts.sending);
  const { status } = await ask("press", JSON.stringify({ token, number }));
  const outcome = RECEIPTS[status] || "unanswered";
  if (outcome !== "done") receipt("warn", texts[outcome]);
  else if (own === presses) receipt("good", `${texts.done}: ${label}`);
}

function openMenu({ label, cards, items }) {
  write(byId("question"), label);
  showCards(byId("about"), cards);
  // The items are not refreshed while the menu is open, so each goes on naming the step that it was opened at.
  byId("items").textContent = "";
  showButtons(byId("items"), items, { expected: true });
  byId("menu").hidden = false;
  byId("sheet").scrollTop = 0;
  byId("close").focus({ preventScroll: true });
}

function closeMenu() {
  byId("menu").hidden = true;
}

/** Takes away what was written in the language before. */
export function forgetWords() {
  closeMenu();
  byId("receipt").hidden = true;
}

function tap(element, button, field) {
  const double = performance.now() - tappedAt < DOUBLE_TAP;
  tappedAt = performance.now();
  if (double) return;
  if (button.items) return openMenu(button);
  if (element.classList.contains("changed")) return receipt("warn", texts.late);
  if (field && !field.reportValidity()) return;
  closeMenu();
  send(button, field ? field.valueAsNumber : undefined);
}

/** A button that is `expected` works as soon as it appears, unless it takes the place of another. */
export function wire(element, button, { expected = false, field = null } = {}) {
  const before = element.dataset.token || "", token = (button && button.token) || "";
  if (token !== before && (before || !expected)) {
    element.classList.add("changed");
    clearTimeout(element.timer);
    element.timer = setTimeout(() => element.classList.remove("changed"), READING);
  }
  element.dataset.token = token;
  element.disabled = !button;
  element.onclick = () => tap(element, button, field);
}

export function showButtons(parent, buttons, options) {
  showAll(parent, buttons, () => document.createElement("button"), (element, button) => {
    write(element, button.label);
    wire(element, button, options);
  });
}

byId("close").onclick = closeMenu;
