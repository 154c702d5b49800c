// The plots and the list of shaders. A shader is an index into the lists of
// htmlData, in html.go. Names reach the page only through textContent.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const searchable = data.shaders.map((name) => name.toLowerCase());
const grid = byId("grid");
const rowHeight = 28;
const pageRows = 14;

const view = {
  statistic: data.statistics[0], // undefined if only code changed
  key: "ratio",
  descending: true,
  sorted: [], // every shader
  shown: [], // those that pass the filters
  cursor: 0, // an index of shown
};

for (const statistic of data.statistics) {
  for (const shader of statistic.absent) {
    statistic.before[shader] = statistic.after[shader] = NaN;
  }
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Numbers

const measures = {
  before: (s, i) => s.before[i],
  after: (s, i) => s.after[i],
  delta: (s, i) => s.after[i] - s.before[i],
  ratio: (s, i) => (s.after[i] === s.before[i] ? 0 : s.after[i] / s.before[i] - 1),
};

function toneOf(statistic, delta) {
  if (!delta) return "";
  return delta > 0 === statistic.moreIsBetter ? "better" : "worse";
}

const tone = (statistic, shader) => (statistic ? toneOf(statistic, measures.delta(statistic, shader)) : "");
const number = (x) => (Number.isNaN(x) ? "" : String(Number(x.toPrecision(12))));
const plus = (x) => (x > 0 ? "+" : "");

function change(statistic, shader) {
  const ratio = measures.ratio(statistic, shader);
  if (!ratio) return "";
  const size = Number.isFinite(ratio) ? (ratio * 100).toFixed(2) : "inf";
  return `${plus(ratio)}${size}% ${tone(statistic, shader)}`;
}

// The list, of which only the rows in sight exist

function sort() {
  const { statistic, key } = view;
  const sign = view.descending ? -1 : 1;
  const keys = key === "name" || !statistic ? data.shaders : data.shaders.map((_, i) => measures[key](statistic, i) || 0);
  view.sorted = data.shaders.map((_, i) => i).sort((a, b) => (keys[a] === keys[b] ? a - b : keys[a] < keys[b] ? -sign : sign));
  for (const button of byId("columns").querySelectorAll("button")) {
    const order = view.descending ? "descending" : "ascending";
    button.parentElement.ariaSort = button.dataset.key === key ? order : null;
  }
  filter();
}

function filter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  const show = byId("show").value;
  const wanted = (i) => show === "all" || (show === "code" ? i in data.diffs : tone(view.statistic, i) === show);
  view.shown = view.sorted.filter((i) => wanted(i) && words.every((word) => searchable[i].includes(word)));
  view.cursor = 0;
  byId("count").textContent = `${view.shown.length} of ${data.shaders.length}`;
  byId("rows").style.height = `${view.shown.length * rowHeight}px`;
  grid.ariaRowCount = view.shown.length + 1;
  grid.scrollTop = 0;
  drawRows();
  drawPlots();
}

function row(position) {
  const shader = view.shown[position];
  const s = view.statistic;
  const cells = [element("div", data.shaders[shader], shader in data.diffs ? "listed" : "")];
  if (s) {
    const delta = measures.delta(s, shader);
    for (const text of [number(s.before[shader]), number(s.after[shader]), plus(delta) + number(delta)]) {
      cells.push(element("div", text));
    }
    cells.push(element("div", change(s, shader), tone(s, shader)));
  }
  for (const cell of cells) cell.role = "gridcell";
  const div = element("div", "");
  Object.assign(div, { id: `row-${position}`, role: "row", ariaRowIndex: position + 2, ariaSelected: position === view.cursor });
  div.style.top = `${position * rowHeight}px`;
  div.append(...cells);
  div.addEventListener("click", () => {
    moveCursor(position);
    showShader(shader);
  });
  return div;
}

function drawRows() {
  const top = Math.floor(grid.scrollTop / rowHeight);
  const rows = [];
  for (let i = Math.max(top - pageRows, 0); i < Math.min(top + 2 * pageRows, view.shown.length); i++) {
    rows.push(row(i));
  }
  byId("rows").replaceChildren(...rows);
  grid.setAttribute("aria-activedescendant", `row-${view.cursor}`);
}

function moveCursor(position) {
  view.cursor = Math.max(0, Math.min(position, view.shown.length - 1));
  const top = view.cursor * rowHeight;
  grid.scrollTop = Math.min(top, Math.max(grid.scrollTop, top + 2 * rowHeight - grid.clientHeight));
  drawRows();
}

function onKey(event) {
  if (event.target !== grid || view.shown.length === 0) return;
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: pageRows, PageUp: -pageRows, End: Infinity, Home: -Infinity }[event.key];
  if (step) {
    moveCursor(view.cursor + step);
  } else if (event.key === "Enter") {
    showShader(view.shown[view.cursor]);
  } else {
    return;
  }
  event.preventDefault();
}

// One shader

function codeNote(shader) {
  if (shader in data.missing) return `No code: ${data.missing[shader]}.`;
  if (!data.command) return "No code: a result file has only statistics.";
  const command = `${data.command} '${data.shaders[shader].replaceAll("'", "'\\''")}'`;
  return shader in data.diffs ? command : `This page has the code of the largest changes and the smallest shaders. For this one, run: ${command}`;
}

function showShader(shader) {
  const moved = data.statistics.filter((s) => tone(s, shader));
  const describe = (s) => `${s.name} ${number(s.before[shader])} → ${number(s.after[shader])} (${change(s, shader)})`;
  const classes = { "+": "added", "-": "removed", "@": "hunk" };
  byId("shader-name").textContent = data.shaders[shader];
  byId("shader-moves").replaceChildren(...moved.map((s) => element("li", describe(s), tone(s, shader))));
  byId("shader-note").textContent = codeNote(shader);
  byId("shader-diff").replaceChildren(...(data.diffs[shader] ?? []).map((line) => element("div", line, classes[line[0]])));
  byId("shader").showModal();
  byId("shader-diff").scrollTop = 0;
}

// The plots, of the shaders that are shown and in which the statistic moved

function openPlot(id, description) {
  const canvas = byId(id);
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio, ariaLabel: description });
  const style = getComputedStyle(canvas);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  const ink = (name) => (pen.fillStyle = pen.strokeStyle = style.getPropertyValue(`--${name}`));
  return {
    pen,
    ink,
    left: 44,
    right: width - 20,
    top: 16,
    bottom: height - 20,
    label(text, x, y, align = "center") {
      ink("faint");
      pen.textAlign = align;
      pen.fillText(text, x, y);
    },
    rule(x0, y0, x1, y1, colour = "line") {
      ink(colour);
      pen.stroke(new Path2D(`M${x0} ${y0}L${x1} ${y1}`));
    },
  };
}

// Most changes are small and a few are huge, so the bins widen away from zero.
const binEdges = [-Infinity, -50, -20, -10, -5, -2, -1, 0, 1, 2, 5, 10, 20, 50, Infinity];

function drawHistogram(s, moved) {
  const counts = binEdges.slice(1).map(() => 0);
  for (const shader of moved) {
    const percent = measures.ratio(s, shader) * 100;
    counts[binEdges.findIndex((edge, i) => i > 0 && percent <= edge) - 1]++;
  }
  const bins = counts.flatMap((n, i) => (n ? `${n} from ${binEdges[i]}% to ${binEdges[i + 1]}%` : []));
  const plot = openPlot("histogram", `Shaders by their change in ${s.name}: ${bins.join(", ") || "none"}`);
  const width = plot.right / counts.length;
  const tallest = Math.max(...counts, 1);
  counts.forEach((n, i) => {
    const height = n && Math.max((n / tallest) * (plot.bottom - plot.top - 14), 1);
    plot.ink(toneOf(s, binEdges[i] + binEdges[i + 1]));
    plot.pen.fillRect(i * width + 1, plot.bottom - height, width - 2, height);
    if (n) plot.label(n, (i + 0.5) * width, plot.bottom - height - 3);
    if (i > 0) plot.label(plus(binEdges[i]) + binEdges[i], i * width, plot.bottom + 14);
  });
  plot.label("%", plot.right, plot.bottom + 14);
  plot.label(`← ${toneOf(s, -1)}`, 0, 12, "left");
  plot.label(`${toneOf(s, 1)} →`, plot.right, 12, "right");
  plot.rule(0, plot.bottom, plot.right, plot.bottom);
}

function drawScatter(s, moved) {
  const plot = openPlot("scatter", `${s.name} before against after in ${moved.length} shaders, on logarithmic axes`);
  if (moved.length === 0) return;
  const log = (value) => Math.log1p(Math.max(value, 0));
  const low = moved.reduce((least, i) => Math.min(least, log(s.before[i]), log(s.after[i])), Infinity) - 0.1;
  const high = moved.reduce((most, i) => Math.max(most, log(s.before[i]), log(s.after[i])), 0) + 0.1;
  const x = (value) => plot.left + ((log(value) - low) / (high - low)) * (plot.right - plot.left);
  const y = (value) => plot.bottom - ((log(value) - low) / (high - low)) * (plot.bottom - plot.top);
  for (let i = 0; i < 4; i++) {
    const tick = Number(Math.expm1(low + ((high - low) * (i + 0.5)) / 4).toPrecision(2));
    plot.rule(plot.left, y(tick), plot.right, y(tick));
    plot.rule(x(tick), plot.top, x(tick), plot.bottom);
    plot.label(tick, plot.left - 4, y(tick) + 4, "right");
    plot.label(tick, x(tick), plot.bottom + 14);
  }
  plot.rule(plot.left, plot.bottom, plot.right, plot.top, "faint");

  // Each pixel is marked once, however many shaders fall on it.
  const marks = { better: new Path2D(), worse: new Path2D() };
  const taken = new Set();
  for (const shader of moved) {
    const [px, py, side] = [Math.round(x(s.before[shader])), Math.round(y(s.after[shader])), tone(s, shader)];
    const key = (px * 4096 + py) * (side === "better" ? 1 : -1);
    if (taken.has(key)) continue;
    taken.add(key);
    marks[side].addPath(new Path2D(side === "better" ? `M${px - 2} ${py}a2 2 0 1 0 4 0a2 2 0 1 0 -4 0` : `M${px - 2.5} ${py - 2.5}l5 5m0 -5l-5 5`));
  }
  plot.ink("better");
  plot.pen.fill(marks.better);
  plot.ink("worse");
  plot.pen.stroke(marks.worse);
}

function drawPlots() {
  const s = view.statistic;
  if (!s) return;
  const moved = view.shown.filter((shader) => tone(s, shader));
  drawHistogram(s, moved);
  drawScatter(s, moved);
}

// Controls

if (view.statistic) {
  byId("statistic").append(...data.statistics.map((s) => element("option", s.name)));
  byId("statistic").addEventListener("change", (event) => {
    view.statistic = data.statistics[event.target.selectedIndex];
    sort();
  });
} else {
  Object.assign(view, { key: "name", descending: false });
}
for (const button of byId("columns").querySelectorAll("button")) {
  button.addEventListener("click", () => {
    const key = button.dataset.key;
    Object.assign(view, { key, descending: key === view.key ? !view.descending : key !== "name" });
    sort();
  });
}
byId("filter").addEventListener("input", filter);
byId("show").addEventListener("change", filter);
grid.addEventListener("scroll", drawRows);
grid.addEventListener("keydown", onKey);
addEventListener("resize", drawPlots);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawPlots);
byId("shaders").hidden = data.shaders.length === 0;
sort();
