// Reads out the bar under the pointer, or the one that the arrow keys have reached.
let pointed = null;

function point(chart, wanted) {
  const readings = chart.dataset.readings.split("|");
  pointed = wanted === null ? null : Math.max(0, Math.min(wanted, readings.length - 1));
  chart.querySelector("output").value = readings[pointed] ?? "";
  const x = pointed === null ? "0" : `${(pointed + 0.5) * chart.dataset.slot}%`;
  for (const end of ["x1", "x2"]) chart.querySelector("#crosshair").setAttribute(end, x);
}

addEventListener("pointermove", (event) => {
  const chart = document.getElementById("candles");
  if (!chart) return;
  if (!chart.contains(event.target)) return pointed !== null && point(chart, null);
  const plot = chart.querySelector(".plot").getBoundingClientRect();
  point(chart, Math.floor((((event.clientX - plot.left) / plot.width) * 100) / chart.dataset.slot));
});

addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && event.target.matches("#candles")) point(event.target, pointed === null ? Infinity : pointed + step);
});

addEventListener("update", ({ detail }) => {
  const chart = document.getElementById("candles");
  if (chart && detail.regions?.page) point(chart, pointed);
});
