// Sends the rear camera to the laptop, one JPEG a request, and shows what the referee makes of it.

import { CROWDED, NO_CONTACT, OLD_CODE, ask, byId, pageName, sleep, speak, staysAwake, texts, write } from "./page.js";

const WANTED = { facingMode: "environment", width: 1280, height: 720, frameRate: 30 }; // each only a wish
const LONGEST_SIDE = 1920;
const SHORTEST_PAUSE = 25; // ms between frames
const MOST_ON_THE_WAY = 2; // further frames are dropped, so that none waits in a queue
const BEST = 0.85, WORST = 0.55; // JPEG quality
const SLOW = 200, TOO_SLOW = 600, PATIENCE = 2500; // ms for a frame to be answered
const GLANCE = 500, STUCK = 4000; // ms without a picture, until the camera is checked, and started again
const TAKEN = 409;

const video = byId("video");
const canvas = document.createElement("canvas");
let stream = null;
let stopped = null; // why, until the button is pressed: the names of a message and of that button
let insisting = false;
let sending = true; // false while the laptop is away, or wants no frames
let number = Date.now(); // rises, also across a reload
let onTheWay = 0, answered = 0, sentAt = 0, workedAt = 0;
let quality = BEST, roundTrip = 0;

function tell(tone, message, button) {
  byId("strip").dataset.tone = tone;
  write(byId("message"), message);
  write(byId("note"), stopped ? "" : roundTrip > TOO_SLOW ? texts.slow : staysAwake() ? "" : texts.sleepy);
  write(byId("again"), button);
  byId("again").hidden = !button;
}

function mark({ cards = [], area = null }) {
  const { videoWidth: width, videoHeight: height } = video;
  const path = (points) => `M${points.map(([x, y]) => `${x * width},${y * height}`).join("L")}Z`;
  const box = ([left, top, right, bottom]) => path([[left, top], [right, top], [right, bottom], [left, bottom]]);
  const outlines = (spoilt) => cards.filter((card) => card.spoilt === spoilt).map((card) => path(card.outline));
  byId("marks").setAttribute("viewBox", `0 0 ${width} ${height}`);
  byId("outside").setAttribute("d", area ? box([0, 0, 1, 1]) + box(area) : "");
  byId("cards").setAttribute("d", outlines(false).join(""));
  byId("spoilt").setAttribute("d", outlines(true).join(""));
}

function closeCamera() {
  if (stream) stream.getTracks().forEach((track) => track.stop());
  stream = video.srcObject = null;
  mark({});
}

function stop(message, button) {
  stopped = { message, button };
  closeCamera();
  tell("warn", texts[message], texts[button]);
}

/** A page that has stopped still follows the laptop's language. */
async function wait() {
  await sleep(1000);
  if (stopped && stopped.message !== "old") await speak();
  if (stopped) stop(stopped.message, stopped.button);
}

async function openCamera() {
  if (!navigator.mediaDevices) return stop("unable");
  tell("wait", texts.asking);
  const reminder = setInterval(() => ask("feedback"), 1000); // lets the window say what to do
  try {
    stream = video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
    workedAt = performance.now();
  } catch (error) {
    if (error.name === "NotAllowedError") return stop("denied", "retry");
    tell("warn", texts.absent); // a call may have it for now
    await sleep(2000);
  } finally {
    clearInterval(reminder);
  }
}

const track = () => (stream ? stream.getVideoTracks()[0] : {});

/** Whether a new picture came. A locked phone gives none, and its last must not pass for the table. */
function nextPicture() {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, GLANCE, false);
    const arrived = () => {
      clearTimeout(timer);
      resolve(track().readyState === "live" && !track().muted);
    };
    if (video.requestVideoFrameCallback) video.requestVideoFrameCallback(arrived);
    else setTimeout(() => !video.paused && arrived(), 33);
  });
}

function snapshot() {
  // Measured each time, as the sides change places when the phone turns.
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false, willReadFrequently: true }).drawImage(video, 0, 0, width, height);
  // Not toBlob, which waits until the browser is idle.
  const text = atob(canvas.toDataURL("image/jpeg", quality).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

async function send() {
  if (!sending || !video.videoWidth || onTheWay >= MOST_ON_THE_WAY) return;
  if (performance.now() - sentAt < SHORTEST_PAUSE) return;
  sentAt = performance.now();
  const own = ++number;
  const path = `frame?page=${pageName}&number=${own}${insisting ? "&insist" : ""}`;
  const jpeg = snapshot(), left = performance.now();
  onTheWay++;
  const answer = await ask(path, jpeg, PATIENCE);
  onTheWay--;
  if (own < answered) return;
  answered = own;
  if (answer.json) {
    insisting = false;
    roundTrip += (performance.now() - left - roundTrip) / 4;
  }
  const slow = !answer.json || roundTrip > SLOW;
  quality = Math.min(BEST, Math.max(WORST, quality + (slow ? -0.05 : 0.01)));
  await heed(answer);
}

async function heed({ status, json }) {
  if (json) await speak(json.language);
  if (stopped) return;
  if (status === OLD_CODE) return stop("old");
  if (status === TAKEN) return stop("second", "insist");
  sending = Boolean(json && json.wanted);
  mark(sending ? json : {});
  if (sending) tell(json.tone || "wait", json.advice);
  else if (json) tell("wait", texts.unwanted);
  else if (status === CROWDED) tell("warn", texts.crowded);
  else if (status === NO_CONTACT) tell("warn", texts.lost);
}

async function step() {
  if (document.hidden) return sleep(200);
  if (stopped) return wait();
  if (!stream) return openCamera();
  if (!sending) {
    await sleep(400);
    await heed(await ask("feedback", null, PATIENCE));
    workedAt = performance.now();
  } else if (await nextPicture()) {
    workedAt = performance.now();
    setTimeout(send); // after asking for the next picture, which may come while this one is compressed
  } else if (!document.hidden) {
    revive();
  }
}

function revive() {
  if (track().readyState === "ended" || performance.now() - workedAt > STUCK) closeCamera();
  else if (video.paused) video.play().catch(() => {});
}

// After a lock the camera gets time to come back by itself, as starting it again may ask for permission.
document.addEventListener("visibilitychange", () => (workedAt = performance.now()));

byId("again").addEventListener("click", () => {
  insisting = Boolean(stopped) && stopped.button === "insist";
  stopped = null;
  sending = true;
});

async function run() {
  await speak();
  for (;;) await step();
}

run();
