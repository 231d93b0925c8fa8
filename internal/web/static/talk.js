// The microphone's level, and push-to-talk by pointer or space bar.
import { post } from "./post.js";

let held = false;
// A release must never overtake its press.
let queue = Promise.resolve();

function hold(down) {
  const button = document.getElementById("push");
  if (down === held || (down && !button)) return;
  held = down;
  button?.setAttribute("aria-pressed", down);
  queue = queue.then(() => post("/talk", new URLSearchParams({ down })));
}

addEventListener("pointerdown", (event) => event.target.closest("#push") && hold(true));
for (const ending of ["pointerup", "pointercancel", "blur"]) addEventListener(ending, () => hold(false));

addEventListener("keydown", (event) => {
  if (event.key === " " && !event.target.matches("input, summary, button:not(#push)") && document.getElementById("push")) {
    event.preventDefault();
    hold(true);
  }
});
addEventListener("keyup", (event) => event.key === " " && hold(false));

addEventListener("update", ({ detail }) => {
  if ("level" in detail) document.getElementById("level")?.setAttribute("value", detail.level);
});
