// What both pages share: asking the laptop, its words, and a screen that stays on.
// The scripts and styles keep to what Chromium 76 knows, which is the browser of many televisions.

export const byId = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const NO_CONTACT = 0;
export const OLD_CODE = 404;
export const CROWDED = 503;
export const texts = {};
export const pageName = keptOverReloads(crypto.getRandomValues(new Uint32Array(2)).join("-"));

function keptOverReloads(name) {
  try {
    return (sessionStorage.page = sessionStorage.page || name);
  } catch {
    return name; // storage is switched off
  }
}

/** The status and any JSON. It never throws, and never hangs on a dead Wi-Fi. */
export async function ask(path, body, patience = 4000) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), patience);
  try {
    const answer = await fetch(path, { method: body ? "POST" : "GET", body, signal: abort.signal });
    return { status: answer.status, json: answer.status === 200 ? await answer.json() : null };
  } catch {
    return { status: NO_CONTACT, json: null };
  } finally {
    clearTimeout(timer);
  }
}

/** Fetches the words, if the laptop now speaks another language. */
export async function speak(language) {
  if (language && language === texts.language) return;
  const { json } = await ask("texts");
  if (!json) return;
  Object.assign(texts, json);
  document.documentElement.lang = texts.language;
  document.title = `${texts.title} · Table Referee`;
}

/** Users' names come this way, and so stay text. */
export function write(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
}

/** Elements are kept while they can be: one that is replaced under a finger loses its tap. */
export function showAll(parent, items, create, show) {
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  while (parent.children.length < items.length) parent.append(create());
  items.forEach((item, index) => show(parent.children[index], item));
}

export function showCards(parent, pictures) {
  showAll(parent, pictures, () => new Image(), (image, picture) => {
    image.alt = "";
    image.onerror = () => image.removeAttribute("src"); // so that it is asked for again
    if (image.getAttribute("src") !== picture) image.src = picture;
  });
}

let wakeLock = null;

export const staysAwake = () => wakeLock !== null && !wakeLock.released;

async function stayAwake() {
  if (document.hidden || staysAwake()) return;
  try {
    wakeLock = await navigator.wakeLock.request("screen");
  } catch {
    // An old browser, a low battery, or Safari waiting for a tap.
  }
}

// The lock is lost whenever the page is hidden.
for (const event of ["visibilitychange", "click"]) document.addEventListener(event, stayAwake);
setInterval(stayAwake, 10000);
stayAwake();
