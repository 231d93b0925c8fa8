// Keeps the page in step with the daemon, and says so plainly when it is not.
import { morph } from "./morph.js";

const retryMillis = 500;
// The daemon writes every second, so a longer silence is a dead connection.
const silenceMillis = 6000;
const offline = document.getElementById("offline");
const pin = document.getElementById("pin");

let request, clockOffset = 0;

export const daemonNow = () => Date.now() + clockOffset;

export function go(address) {
  if (address !== location.pathname + location.search) history.pushState(null, "", address);
  connect(true);
}

// This reads the stream by fetch, since an EventSource hides why it failed.
async function connect(arriving) {
  request?.abort();
  // A browser has six connections to a host, so a hidden tab gives its own back.
  if (document.hidden) return (document.title = document.title.replace("Staged · ", ""));
  const mine = (request = new AbortController());
  const silence = new AbortController();
  let timer = setTimeout(() => silence.abort(), silenceMillis);
  let advice = "Outcry is not answering. This page is out of date, and will catch up by itself. While Outcry is stopped, only stops at the broker work.";
  try {
    const address = "/events?at=" + encodeURIComponent(location.pathname + location.search);
    const response = await fetch(address, { signal: AbortSignal.any([mine.signal, silence.signal]) });
    if (!response.ok) advice = await response.text();
    else for await (const update of messages(response.body)) {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), silenceMillis);
      apply(update, arriving);
      arriving = false;
    }
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof DOMException)) reportError(error);
  }
  clearTimeout(timer);
  if (mine.signal.aborted) return;
  showOffline(advice);
  setTimeout(() => request === mine && connect(arriving), retryMillis);
}

async function* messages(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = "", chunk; !(chunk = await reader.read()).done; ) {
    const parts = (pending + chunk.value).split("\n\n");
    pending = parts.pop();
    for (const part of parts) yield JSON.parse(part.slice("data: ".length));
  }
}

function apply(update, arriving) {
  clockOffset = update.now - Date.now();
  showOffline("");
  if (update.title) document.title = update.title;
  for (const [id, html] of Object.entries(update.regions ?? {})) morph(document.getElementById(id), html);
  if (arriving) for (const scroller of [document.getElementById("page"), document.documentElement]) scroller.scrollTop = 0;
  dispatchEvent(new CustomEvent("update", { detail: update }));
  // The conversation does not take a form away from someone who is filling it in.
  if (update.go && pin.ariaPressed !== "true" && !document.activeElement.closest(".draft form")) go(update.go);
}

function showOffline(advice) {
  if (offline.textContent === advice) return;
  offline.textContent = advice;
  offline.hidden = !advice;
  document.body.classList.toggle("stale", Boolean(advice));
}

pin.addEventListener("click", () => (pin.ariaPressed = pin.ariaPressed !== "true"));
addEventListener("popstate", () => connect(true));
document.addEventListener("visibilitychange", () => connect(false));
connect(false);
