// Draws the dashboard from the JSON that `shaderstat history --format json` prints.
// Names come from users' files, so they only ever become text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const { runs, lines, findings, slowest } = JSON.parse(byId("history").textContent);
const tone = (finding) => (finding.worse || runs[finding.to].miscompiled ? "worse" : "better");
const links = JSON.parse(byId("links").textContent);
const compileTime = "Compile time";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// The first `left` columns are text, and the others numbers.
function table(left, header, rows) {
  const row = (tag, cells) => html("tr", {}, ...cells.map((c, i) => html(tag, i < left ? {} : { class: "number" }, c)));
  return html("table", {}, row("th", header), ...rows.map((cells) => row("td", cells)));
}

const day = (run) => run.started.slice(0, 10);
const revision = (run) => run.revision.replace(/^([0-9a-f]{12})[0-9a-f]+/, "$1");
const number = (n) => n.toLocaleString("en", { maximumFractionDigits: Math.abs(n) < 100 ? 2 : 0 });
const seconds = (s) => (s < 1 ? `${(s * 1000).toFixed(1)} ms` : `${s.toFixed(2)} s`);
const place = (s) => (s.app ? `app ${s.app}` : s.pass ? `pass ${s.pass}` : "all");
const runLink = (i) => html("a", { href: `#run-${runs[i].run}` }, runs[i].run);

function percent(before, after) {
  if (before === after) return "0%";
  if (before === 0) return "from 0";
  return `${after > before ? "+" : ""}${((after / before - 1) * 100).toFixed(2)}%`;
}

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
    return svg("a", { href: links[i] || `#run-${runs[i].run}`, tabindex: finding ? 0 : -1 },
      svg("title", {}, `Run ${runs[i].run}, ${day(runs[i])} ${revision(runs[i])}: ${format(level)}${change}`),
      svg("circle", { cx: x(i), cy: y(level), r: finding ? 3.5 : 2, class: finding ? tone(finding) : "" }));
  });
  const rules = [...new Set([low, high])].flatMap((level) => [
    svg("line", { x1: 62, x2: 276, y1: y(level), y2: y(level) }),
    svg("text", { x: 58, y: y(level) + 3, "text-anchor": "end" }, format(level)),
  ]);
  return html("figure", {},
    html("figcaption", {}, html("span", {}, title), html("span", {}, percent(levels[0], levels.at(-1)))),
    svg("svg", { viewBox: "0 0 280 104", role: "group", "aria-label": title },
      ...rules,
      svg("text", { x: 62, y: 100 }, day(runs[0])),
      svg("text", { x: 276, y: 100, "text-anchor": "end" }, day(runs.at(-1))),
      svg("polyline", { points: levels.map((level, i) => `${x(i)},${y(level)}`).join(" ") }),
      ...points));
}

// A view is the lines that are charted together, and what tells them apart.
function views() {
  const distinct = (key) => [...new Set(lines.map((l) => l[key]).filter(Boolean))];
  return [
    { name: "All shaders", has: (l) => !l.app && !l.pass, by: "statistic" },
    ...distinct("statistic").map((s) => ({ name: `${s} by app`, has: (l) => l.app && l.statistic === s, by: "app" })),
    { name: `${compileTime} by pass`, has: (l) => l.pass, by: "pass" },
    ...distinct("app").map((app) => ({ name: `App ${app}`, has: (l) => l.app === app, by: "statistic" })),
  ].filter((view, i) => i === 0 || lines.some(view.has));
}

function show(view) {
  const moves = (l) => l.levels.some((level) => level !== l.levels[0]);
  const chosen = lines.filter(view.has);
  const charted = chosen.some(moves) ? chosen.filter(moves) : chosen;
  const flat = chosen.filter((l) => !charted.includes(l)).map((l) => l[view.by]);
  byId("charts").replaceChildren(...charted.map((l) => chart(l, l[view.by])));
  byId("flat").textContent = flat.length ? `Unchanged: ${flat.join(", ")}.` : "";
}

function findingTable() {
  if (!findings.length) return "None.";
  return table(6, ["Runs", "Revisions", "Kind", "Statistic", "In", "Verdict", "Change"], findings.map((f) => [
    html("span", {}, runLink(f.from), " to ", runLink(f.to)),
    html("code", {}, runs[f.from].revision && runs[f.to].revision && `${revision(runs[f.from])}..${revision(runs[f.to])}`),
    f.kind, f.statistic, place(f),
    html("span", { class: tone(f) }, runs[f.to].miscompiled && !f.worse ? "miscompiled" : tone(f)),
    percent(f.before, f.after),
  ]));
}

function comparison(run, i) {
  const section = html("section", { id: `run-${run.run}` },
    html("h3", {}, `Run ${run.run}, ${day(run)} `, html("code", {}, revision(run))),
    html("p", {}, `${number(run.shaders)} shaders, ${number(run.failed)} failed.`));
  if (i > 0) {
    const previous = runs[i - 1].run;
    section.lastChild.append(` Since run ${previous}: ${run.affected} affected, ${run.lost} lost, ${run.gained} gained. `,
      links[i] ? html("a", { href: links[i] }, "Full report") : html("code", { class: "quiet" }, `shaderstat report ${previous} ${run.run}`));
  }
  if (run.moves.length) {
    section.append(table(1, ["Statistic", "Before", "After", "Change", "Helped", "Hurt"],
      run.moves.map((m) => [m.statistic, number(m.before), number(m.after), percent(m.before, m.after), m.helped, m.hurt])));
  }
  return section;
}

const all = views();
byId("summary").textContent = `Runs: ${runs.length}, from ${day(runs[0])} to ${day(runs.at(-1))}. The latest has ${number(runs.at(-1).shaders)} shaders.`;
byId("view").append(...all.map((view) => html("option", {}, view.name)));
byId("view").addEventListener("change", (event) => show(all[event.target.selectedIndex]));
show(all[0]);
byId("findings").append(findingTable());
if (slowest.length) {
  byId("slowest").append(html("h2", {}, "Slowest to compile"), table(1, ["Shader", "Time"], slowest.map((s) => [s.name, seconds(s.seconds)])));
}
byId("runs").append(...runs.map(comparison).reverse());
