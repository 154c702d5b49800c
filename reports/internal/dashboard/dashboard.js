// Fills the page, and charts the view that the address names.

/**
 * A view is the lines that are charted together, and what tells them apart.
 * @typedef {{name: string, has: (line: Line) => boolean, by: "statistic" | "app" | "pass"}} View
 */

/** @returns {View[]} */
function views() {
  const distinct = (key) => [...new Set(lines.map((l) => l[key]).filter(Boolean))];
  return [
    { name: "All shaders", has: (l) => !l.app && !l.pass, by: "statistic" },
    ...distinct("statistic").map((s) => ({ name: `${s} by app`, has: (l) => l.app && l.statistic === s, by: "app" })),
    { name: `${compileTime} by pass`, has: (l) => l.pass, by: "pass" },
    ...distinct("app").map((app) => ({ name: `App ${app}`, has: (l) => l.app === app, by: "statistic" })),
  ].filter((view, i) => i === 0 || lines.some(view.has));
}

/** @param {View} view */
function show(view) {
  const moves = (l) => l.levels.some((level) => level !== l.levels[0]);
  const chosen = lines.filter(view.has);
  const charted = chosen.some(moves) ? chosen.filter(moves) : chosen;
  const flat = chosen.filter((l) => !charted.includes(l)).map((l) => l[view.by]);
  byId("charts").replaceChildren(...charted.map((l) => chart(l, l[view.by])));
  byId("flat").textContent = flat.length ? `Unchanged: ${flat.join(", ")}.` : "";
}

const all = views();
/** @type {View | undefined} */
let shown;

function draw() {
  const view = all.find((v) => v.name === parameter("view")) ?? all[0];
  selectOption(byId("view"), view.name);
  if (view !== shown) show(view);
  shown = view;
}

byId("summary").textContent = `Runs: ${runs.length}, from ${day(runs[0])} to ${day(runs.at(-1))}. The latest has ${number(runs.at(-1).shaders)} shaders.`;
byId("view").append(...all.map((view) => new Option(view.name, view.name)));
byId("view").addEventListener("change", (event) => choose({ view: event.target.value }));
byId("findings").append(events.length ? html("ul", {}, ...events.map(causeItem)) : html("p", {}, "None."));
if (slowest.length) {
  byId("slowest").hidden = false;
  byId("slowest").append(table(1, ["Shader", "Time"], slowest.map((s) => [s.name, seconds(s.seconds)])));
}
byId("runs").append(...nights());
followAddress(draw);
