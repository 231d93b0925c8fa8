// Links, forms and keys. Pages change without a reload, so that a half-typed command is kept.
import "./candles.js";
import "./talk.js";
import { complain, post } from "./post.js";
import { go } from "./stream.js";
import { armed } from "./ticket.js";

const box = document.querySelector("#say [name=text]");

addEventListener("click", (event) => {
  const phrase = event.target.closest("[data-fill]");
  if (phrase) {
    box.value = phrase.dataset.fill;
    box.focus();
  }
  const link = event.target.closest("a[href^='/']:not([target], [download])");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    go(link.getAttribute("href"));
  }
});

addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const address = form.getAttribute("action");
  if (address === "/send" && !armed()) return complain("That order has only just appeared. Read it, then press Send.");
  const fields = new FormData(form, event.submitter);
  const typed = box.value;
  if (form.hasAttribute("data-clears")) form.reset();
  if (form.method === "get") return go(`${address}?${new URLSearchParams(fields)}`);
  const taken = await post(address, form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields));
  if (!taken && form === box.form && !box.value) box.value = typed;
});

addEventListener("change", (event) => event.target.type === "file" && event.target.form.requestSubmit());

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && !document.querySelector(":popover-open")) {
    document.getElementById("cancel")?.click();
    if (event.target === box) box.blur();
  }
  if (event.target.matches("input")) return;
  if (event.key === "/") {
    event.preventDefault();
    box.focus();
  } else if (/^[1-9]$/.test(event.key)) {
    document.querySelectorAll(".tabs nav a")[event.key - 1]?.click();
  }
});
