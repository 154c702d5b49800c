// The plots, of the shaders that are shown and in which the statistic moved.

/** Clears a canvas, and returns the means to draw on it. @param {string} id @param {string} description */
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

/** @param {Statistic} s @param {number[]} moved */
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

/** @param {Statistic} s @param {number[]} moved */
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
  const s = list.statistic;
  if (!s) return;
  const moved = list.shown.filter((shader) => tone(s, shader));
  drawHistogram(s, moved);
  drawScatter(s, moved);
}
