// Loaded ahead of the page, so that it never flashes in the other theme.
document.documentElement.dataset.theme = localStorage.theme ?? "";

addEventListener("click", (event) => {
  if (!event.target.closest("[data-theme-switch]")) return;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (localStorage.theme || system) === "dark" ? "light" : "dark";
  // Choosing the system's theme goes back to following it.
  document.documentElement.dataset.theme = localStorage.theme = next === system ? "" : next;
});
