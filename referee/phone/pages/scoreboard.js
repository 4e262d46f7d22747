// Shows the game as the laptop sends it.

import { CROWDED, OLD_CODE, ask, byId, pageName, showAll, showCards, sleep, speak, texts, write } from "./page.js";
import { forgetWords, showButtons, wire } from "./presses.js";

const FEW_PLAYERS = 2;
// The largest and the smallest font size.
const NEWS_SIZES = [1.3, 0.8], TIGHT_SIZES = [0.9, 0.5]; // rem
const NAME_SIZES = [1, 0.45]; // em

function showMark(element, { text, picture, ink = "", fill = "" } = {}) {
  write(element, text);
  element.style.color = ink;
  element.style.backgroundColor = fill;
  element.style.backgroundImage = picture ? `url("${picture}")` : "";
}

function showPlayer(row, player) {
  const asked = Boolean(player.button && player.button.token);
  row.classList.toggle("lit", player.lit);
  row.classList.toggle("asked", asked);
  showMark(row.querySelector(".mark"), player.mark);
  write(row.querySelector(".name"), player.name);
  write(row.querySelector(".note"), asked ? texts.me : player.note);
  write(row.querySelector(".score"), String(player.score));
  wire(row.querySelector("button"), player.button, { expected: true });
}

function showNews({ fill, ink, mark, clock = 0, cards = [], choices = [], number, ...lines }) {
  const { style, classList } = byId("news");
  style.setProperty("--fill", fill || "");
  style.setProperty("--ink", ink || "");
  classList.toggle("filled", Boolean(fill));
  for (const line of ["headline", "detail", "advice"]) write(byId(line), lines[line]);
  byId("dial").hidden = !mark;
  showMark(byId("mark"), mark);
  byId("clock").classList.toggle("running", clock > 0);
  byId("clock").style.strokeDashoffset = 1 - clock;
  showCards(byId("cards"), cards);
  showButtons(byId("choices"), choices);
  showCounter(number);
}

function showCounter(button) {
  const field = byId("number"), token = button ? button.token : "";
  if (field.dataset.token !== token) field.value = 0;
  field.dataset.token = token;
  byId("counter").hidden = !button;
  wire(byId("accept"), button, { field });
}

/** What this phone alone is sent: a player's hints, or the offer to get them. */
function showOwn({ text, cards = [], button } = {}) {
  byId("own").hidden = !button;
  byId("news").classList.toggle("above-own", Boolean(button));
  byId("own").classList.toggle("mine", Boolean(text));
  write(byId("own-text"), text);
  showCards(byId("own-cards"), cards);
  write(byId("own-button"), button && button.label);
  wire(byId("own-button"), button, { expected: true });
}

/** Lowers the font size until `fits` says yes, and gives whether it did. */
function shrink(element, [largest, smallest], unit, fits) {
  for (let size = largest; size >= smallest; size -= 0.05) {
    element.style.fontSize = size + unit;
    if (fits()) return true;
  }
  return false;
}

/** A name is never cut short, as two may differ only at their ends. */
function fit() {
  const news = byId("news"), fits = () => news.scrollHeight <= news.clientHeight;
  news.classList.remove("tight");
  if (!shrink(news, NEWS_SIZES, "rem", fits)) {
    news.classList.add("tight");
    shrink(news, TIGHT_SIZES, "rem", fits);
  }
  for (const who of document.querySelectorAll(".who")) {
    shrink(who, NAME_SIZES, "em", () => who.offsetHeight <= who.parentElement.clientHeight - 6);
  }
}

function notify(text) {
  write(byId("notice"), text);
  byId("notice").hidden = !text;
}

function show(state) {
  const { players = [], news = { headline: texts.waiting, detail: texts.start }, waiting } = state;
  write(byId("heading"), state.heading || "Table Referee");
  showNews(news);
  showOwn(state.own);
  byId("waiting").hidden = !waiting;
  byId("news").classList.toggle("above-waiting", Boolean(waiting));
  write(byId("waiting"), waiting ? waiting.label : "");
  wire(byId("waiting"), waiting);
  byId("players").classList.toggle("many", players.length > FEW_PLAYERS);
  showAll(byId("players"), players, () => byId("player").content.firstElementChild.cloneNode(true), showPlayer);
  for (const name of ["undo", "redo", "more"]) {
    write(byId(name), texts[name]);
    wire(byId(name), state[name]);
  }
  write(byId("close"), texts.close);
  byId("full").setAttribute("aria-label", texts.full);
  notify(state.notice);
  fit();
}

async function follow() {
  for (let version = ""; ; ) {
    const { status, json } = await ask(`state?page=${pageName}&after=${version}`);
    document.body.classList.toggle("away", !json);
    if (status === OLD_CODE) return notify(texts.old);
    if (json) {
      if (json.language !== texts.language) forgetWords();
      await speak(json.language);
      // Without its words it asks again at once.
      version = json.language === texts.language ? json.version : "";
      show(json);
    } else {
      version = "";
      notify(status === CROWDED ? texts.crowded : texts.lost);
      await sleep(1000);
    }
  }
}

byId("less").onclick = () => byId("number").stepDown();
byId("plus").onclick = () => byId("number").stepUp();
byId("full").hidden = !document.fullscreenEnabled;
byId("full").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
addEventListener("resize", fit);
byId("cards").addEventListener("load", fit, true);
document.fonts.addEventListener("loadingdone", fit);
follow();
