// What the dashboard knows, which is what `shaderstat history --format json` prints.
// Names come from users' files, so they only ever become text nodes.

/** @typedef {{statistic: string, before: number, after: number, helped: number, hurt: number}} Move */
/**
 * @typedef {{run: number, started: string, revision: string, subject: string, shaders: number, failed: number,
 *   affected: number, lost: number, gained: number, miscompiled: number, moves: Move[]}} Run
 */
/** @typedef {{statistic: string, app?: string, pass?: string}} Subject */
/** @typedef {Subject & {levels: number[]}} Line */
/** @typedef {Subject & {from: number, to: number, before: number, after: number, worse: boolean}} Finding */
/** @typedef {{kind: string, from: number, to: number, findings: number[]}} Cause */
/** @typedef {{started: string, cause: string, after: number}} MissedNight */

/**
 * @type {{runs: Run[], lines: Line[], findings: Finding[], events: Cause[], missed: MissedNight[],
 *   slowest: {name: string, seconds: number}[]}}
 */
const { runs, lines, findings, events, missed, slowest } = JSON.parse(byId("history").textContent);
/** @type {string[]} the full report of each run, or "" */
const links = JSON.parse(byId("links").textContent);
/** @type {string} */
const reportCommand = JSON.parse(byId("command").textContent);
const compileTime = "Compile time";

/** @param {Element} node @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** @typedef {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => Element} Maker */
/** @type {Maker} */
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
/** @type {Maker} */
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Finding} finding */
const tone = (finding) => (finding.worse || runs[finding.to].miscompiled ? "worse" : "better");
/** @param {Run | MissedNight} night */
const day = (night) => night.started.slice(0, 10);
/** @param {Run} run */
const revision = (run) => run.revision.replace(/^([0-9a-f]{12})[0-9a-f]+/, "$1");
/** @param {number} n */
const number = (n) => n.toLocaleString("en", { maximumFractionDigits: Math.abs(n) < 100 ? 2 : 0 });
/** @param {number} s */
const seconds = (s) => (s < 1 ? `${(s * 1000).toFixed(1)} ms` : `${s.toFixed(2)} s`);
/** @param {Subject} s */
const place = (s) => (s.app ? `app ${s.app}` : s.pass ? `pass ${s.pass}` : "all");

/** The attributes of a link to a run's section. @param {Run} run */
const toSection = (run) => ({ href: linkTo({ section: `run-${run.run}` }), "data-section": `run-${run.run}` });

/** @param {number} before @param {number} after @returns {string} */
function percent(before, after) {
  if (before === after) return "0%";
  if (before === 0) return "from 0";
  return `${after > before ? "+" : ""}${((after / before - 1) * 100).toFixed(2)}%`;
}
