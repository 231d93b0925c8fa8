// The staged order: which one this page has shown, and how long it has left.
import { daemonNow } from "./stream.js";

// A click that was on its way to something else must not land on a Send that has just appeared.
const armingMillis = 500;
const approves = document.querySelector("#say [name=ticket]");
let shownAt = 0;

export const armed = () => performance.now() - shownAt > armingMillis;

function notice() {
  const ticket = document.querySelector("[data-ticket]");
  if (ticket && ticket.dataset.ticket !== approves.value) {
    // The id stays after the ticket has gone, so that a late "send it" hears why it was late.
    approves.value = ticket.dataset.ticket;
    shownAt = performance.now();
    ticket.scrollIntoView({ block: "nearest" });
  }
  document.body.classList.toggle("armed", Boolean(ticket) && armed());
  const countdown = document.getElementById("countdown");
  if (countdown) {
    const seconds = Math.max(0, (countdown.dataset.expires - daemonNow()) / 1000);
    countdown.querySelector("progress").value = seconds;
    countdown.querySelector("b").textContent = `${Math.ceil(seconds)} s left`;
  }
}

addEventListener("update", notice);
setInterval(notice, 100);
notice();
