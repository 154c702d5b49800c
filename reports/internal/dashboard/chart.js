// The chart of one line.

/**
 * Makes the points one stop for Tab, among which the arrow keys move.
 * @param {SVGAElement[]} points
 * @param {HTMLElement} reading shows the value of the point that has the focus
 */
function walkPoints(points, reading) {
  const read = (point) => reading.replaceChildren(point.getAttribute("aria-label"));
  points.forEach((point, i) => {
    point.addEventListener("pointerenter", () => read(point));
    point.addEventListener("focus", () => read(point));
    point.addEventListener("keydown", (event) => {
      const next = points[{ ArrowLeft: i - 1, ArrowRight: i + 1, Home: 0, End: points.length - 1 }[event.key]];
      if (!next || event.altKey) return;
      event.preventDefault();
      for (const other of points) other.setAttribute("tabindex", other === next ? 0 : -1);
      next.focus();
    });
  });
  read(points.at(-1));
}

/** @param {Line} line @param {string} title @returns {HTMLElement} */
function chart(line, title) {
  const { levels } = line;
  const timed = line.statistic === compileTime;
  const format = timed ? seconds : number;
  let [low, high] = [Math.min(...levels), Math.max(...levels)];
  if (timed) [low, high] = [Math.min(low, high * 0.9), Math.max(high, low * 1.1)]; // noise should look small
  const x = (i) => 64 + (runs.length > 1 ? (i / (runs.length - 1)) * 208 : 104);
  const y = (level) => (high > low ? 82 - ((level - low) / (high - low)) * 72 : 46);
  const own = findings.filter((f) => f.statistic === line.statistic && place(f) === place(line));

  const points = levels.map((level, i) => {
    const finding = own.find((f) => f.from < i && i <= f.to);
    const change = i ? `, ${percent(levels[i - 1], level)}` : "";
    const label = `Run ${runs[i].run}, ${day(runs[i])} ${revision(runs[i])}`.trim() + `: ${format(level)}${change}`;
    const target = links[i] ? { href: links[i] } : toSection(runs[i]);
    return svg("a", { ...target, "aria-label": label, tabindex: i === runs.length - 1 ? 0 : -1 },
      svg("title", {}, label),
      svg("circle", { cx: x(i), cy: y(level), r: finding ? 3.5 : 2, class: finding ? tone(finding) : "" }));
  });
  const rules = [...new Set([low, high])].flatMap((level) => [
    svg("line", { x1: 62, x2: 276, y1: y(level), y2: y(level) }),
    svg("text", { x: 58, y: y(level) + 3, "text-anchor": "end" }, format(level)),
  ]);
  const reading = html("p", { class: "reading quiet" });
  walkPoints(points, reading);
  return html("figure", {},
    html("figcaption", {}, html("span", {}, title), html("span", {}, percent(levels[0], levels.at(-1)))),
    svg("svg", { viewBox: "0 0 280 104", role: "group", "aria-label": title },
      ...rules,
      svg("text", { x: 62, y: 100 }, day(runs[0])),
      svg("text", { x: 276, y: 100, "text-anchor": "end" }, day(runs.at(-1))),
      svg("polyline", { points: levels.map((level, i) => `${x(i)},${y(level)}`).join(" ") }),
      ...points),
    reading);
}
