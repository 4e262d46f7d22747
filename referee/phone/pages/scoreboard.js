// Shows the game as the laptop sends it, and sends back the buttons that are pressed.

import { OLD_CODE, ask, byId, pageName, sleep, speak, texts, write } from "./page.js";

const DOUBLE_TAP = 400; // ms
const FEW_PLAYERS = 3;
const LARGEST = 1.3, SMALLEST = 0.5; // rem, for the news

let about = null;
let pressedAt = -Infinity;

function press(button) {
  if (performance.now() - pressedAt < DOUBLE_TAP) return;
  pressedAt = performance.now();
  ask("press", JSON.stringify({ button, about }));
}

function wire(element, button) {
  element.disabled = !button;
  element.onclick = () => press(button);
}

/** Elements are kept while they can be: one that is replaced under a finger loses its tap. */
function showAll(parent, items, create, show) {
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  while (parent.children.length < items.length) parent.append(create());
  items.forEach((item, index) => show(parent.children[index], item));
}

function showMark(element, { text, picture, ink, fill } = {}) {
  write(element, text);
  element.style.color = ink ?? "";
  element.style.backgroundColor = fill ?? "";
  element.style.backgroundImage = picture ? `url("${picture}")` : "";
}

function showPlayer(row, player) {
  row.classList.toggle("lit", player.lit);
  showMark(row.querySelector(".mark"), player.mark);
  write(row.querySelector(".name"), player.name);
  write(row.querySelector(".note"), player.button ? texts.me : player.note);
  write(row.querySelector(".score"), String(player.score));
  wire(row.querySelector("button"), player.button);
}

function showCard(image, picture) {
  image.alt = "";
  image.onerror = () => image.removeAttribute("src"); // so that it is asked for again
  if (image.getAttribute("src") !== picture) image.src = picture;
}

function showChoice(element, { label, button }) {
  write(element, label);
  wire(element, button);
}

function showNews(news) {
  const { style, classList } = byId("news");
  style.setProperty("--fill", news.fill ?? "");
  style.setProperty("--ink", news.ink ?? "");
  classList.toggle("filled", Boolean(news.fill));
  for (const line of ["headline", "detail", "advice"]) write(byId(line), news[line]);
  byId("dial").hidden = !news.mark;
  showMark(byId("mark"), news.mark);
  byId("clock").classList.toggle("running", news.clock > 0);
  byId("clock").style.strokeDashoffset = 1 - (news.clock ?? 0);
  showAll(byId("cards"), news.cards ?? [], () => new Image(), showCard);
  showAll(byId("choices"), news.choices ?? [], () => document.createElement("button"), showChoice);
}

function fitNews() {
  const news = byId("news");
  const fits = () => news.firstElementChild.offsetTop - news.offsetTop >= 8 && news.scrollHeight <= news.clientHeight;
  for (let size = LARGEST; size >= SMALLEST; size -= 0.05) {
    news.style.fontSize = `${size}rem`;
    if (byId("dial").hidden || fits()) break;
  }
}

function notify(text) {
  write(byId("notice"), text);
  byId("notice").hidden = !text;
}

function show(state) {
  const players = state.players ?? [];
  about = state.about;
  write(byId("heading"), state.heading || "Table Referee");
  showNews(state.news ?? { headline: texts.waiting, detail: texts.start });
  byId("players").classList.toggle("many", players.length > FEW_PLAYERS);
  showAll(byId("players"), players, () => byId("player").content.firstElementChild.cloneNode(true), showPlayer);
  showChoice(byId("undo"), { label: texts.undo, button: state.undo });
  byId("full").setAttribute("aria-label", texts.full);
  notify(state.notice);
  fitNews();
}

async function follow() {
  for (let version = ""; ; ) {
    const { status, json } = await ask(`state?page=${pageName}&after=${version}`);
    document.body.classList.toggle("away", !json);
    if (status === OLD_CODE) return notify(texts.old);
    version = json?.version ?? "";
    if (json) {
      await speak(json.language);
      show(json);
    } else {
      notify(texts.lost);
      await sleep(1000);
    }
  }
}

byId("full").hidden = !document.fullscreenEnabled;
byId("full").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
addEventListener("resize", fitNews);
document.fonts.addEventListener("loadingdone", fitNews);
follow();
