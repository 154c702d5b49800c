// The findings and the runs.

/** @param {number} left how many columns are text @param {string[]} header @param {(Node | string | number)[][]} rows */
function table(left, header, rows) {
  const cell = (tag, content, i) => html(tag, { class: i < left ? "" : "number", "data-column": header[i] }, content);
  const row = (tag, cells) => html("tr", {}, ...cells.map((content, i) => cell(tag, content, i)));
  return html("table", {}, html("thead", {}, row("th", header)), html("tbody", {}, ...rows.map((cells) => row("td", cells))));
}

/** @param {Finding} f */
const verdict = (f) => html("span", { class: tone(f) }, runs[f.to].miscompiled && !f.worse ? "miscompiled" : tone(f));

/** Leads with the gravest finding, and folds the others. @param {Cause} cause @returns {HTMLElement} */
function causeItem(cause) {
  const [lead, ...others] = cause.findings.map((i) => findings[i]);
  const [from, to] = [runs[cause.from], runs[cause.to]];
  const runLink = (run) => html("a", toSection(run), `run ${run.run}`);
  const when = html("p", {}, `A ${cause.kind} from `, runLink(from), " to ", runLink(to), `, ${day(to)}. `);
  if (from.revision && to.revision) when.append(html("code", {}, `${revision(from)}..${revision(to)}`), ` ${to.subject} `);
  if (links[cause.to] && cause.to === cause.from + 1) when.append(html("a", { href: links[cause.to] }, `Report of run ${to.run}`));
  const item = html("li", {},
    html("p", {}, html("strong", {}, `${lead.statistic} ${percent(lead.before, lead.after)} in ${place(lead)}: `, verdict(lead))),
    when);
  if (others.length) {
    const rows = others.map((f) => [f.statistic, place(f), verdict(f), percent(f.before, f.after)]);
    item.append(html("details", {},
      html("summary", {}, `${others.length} more with it, ${others.filter((f) => f.worse).length} of them worse`),
      table(3, ["Statistic", "In", "Verdict", "Change"], rows)));
  }
  return item;
}

/** @param {Run} run @param {number} i its index @returns {HTMLElement} */
function runSection(run, i) {
  const counts = html("p", {}, `${number(run.shaders)} shaders, ${number(run.failed)} failed, ${run.miscompiled} miscompiled.`);
  if (i > 0) {
    const previous = runs[i - 1].run;
    const report = links[i] ? html("a", { href: links[i] }, "Full report") : html("code", { class: "quiet" }, `${reportCommand} ${previous} ${run.run}`);
    counts.append(` Since run ${previous}: ${run.affected} affected, ${run.lost} lost, ${run.gained} gained. `, report);
  }
  const section = html("section", { id: `run-${run.run}` },
    html("a", { ...toSection(run), class: "anchor", "aria-label": `Link to run ${run.run}` }, "#"),
    html("h3", {}, `Run ${run.run}, ${day(run)} `, html("code", {}, revision(run)), ` ${run.subject}`),
    counts);
  if (run.moves.length) {
    const rows = run.moves.map((m) => [m.statistic, number(m.before), number(m.after), percent(m.before, m.after), m.helped, m.hurt]);
    section.append(html("details", {},
      html("summary", {}, `Totals that moved: ${rows.length}`),
      table(1, ["Statistic", "Before", "After", "Change", "Helped", "Hurt"], rows)));
  }
  return section;
}

/** @param {MissedNight} night @returns {HTMLElement} */
function missedSection(night) {
  return html("section", {}, html("h3", { class: "worse" }, `No run, ${day(night)}`), html("p", {}, night.cause.split("\n")[0]));
}

/** @returns {HTMLElement[]} the runs and the missed nights, the latest first */
function nights() {
  const missedAfter = (run, i) => missed.filter((night) => night.after >= run.run && !(night.after >= runs[i + 1]?.run));
  return runs.flatMap((run, i) => [runSection(run, i), ...missedAfter(run, i).map(missedSection)]).reverse();
}
