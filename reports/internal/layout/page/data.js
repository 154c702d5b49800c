// What the page knows. A shader is an index into the lists of htmlData, in
// html_data.go. Names reach the page only as text.

/**
 * @typedef {object} Statistic
 * @property {string} name
 * @property {boolean} moreIsBetter
 * @property {boolean} comparable false if a change of wave size changed its meaning
 * @property {number[]} before
 * @property {number[]} after
 * @property {number[]} absent the shaders that lack it on a side
 */

/** @typedef {{names: string[], of: number[]}} Category Apps or stages, and that of each shader. */

/** @typedef {{note: string, title: string, header: string[], rows: string[][]}} Lines Those of a source that changed. */

/**
 * @type {{shaders: string[], apps: Category, stages: Category, statistics: Statistic[],
 *   diffs: Record<number, string[]>, lines: Record<number, Lines>, missing: Record<number, string>, command: string}}
 */
const data = JSON.parse(byId("data").textContent);

for (const statistic of data.statistics) {
  for (const shader of statistic.absent) {
    statistic.before[shader] = NaN;
    statistic.after[shader] = NaN;
  }
}

/** @param {string} tag @param {string} text @param {string} [className] @returns {HTMLElement} */
function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** @type {Record<string, (s: Statistic, shader: number) => number>} */
const measures = {
  before: (s, i) => s.before[i],
  after: (s, i) => s.after[i],
  delta: (s, i) => s.after[i] - s.before[i],
  ratio: (s, i) => (s.after[i] === s.before[i] ? 0 : s.after[i] / s.before[i] - 1),
};

/** @param {Statistic} statistic @param {number} delta @returns {"" | "better" | "worse"} */
function toneOf(statistic, delta) {
  if (!delta) return "";
  return delta > 0 === statistic.moreIsBetter ? "better" : "worse";
}

/** @param {Statistic | undefined} statistic @param {number} shader */
const tone = (statistic, shader) => (statistic ? toneOf(statistic, measures.delta(statistic, shader)) : "");

/** The tone that a reader is told. @param {Statistic} statistic @param {number} shader */
const judgement = (statistic, shader) => (statistic.comparable ? tone(statistic, shader) : "");

/** @param {number} x */
const number = (x) => (Number.isNaN(x) ? "" : String(Number(x.toPrecision(12))));

/** @param {number} x */
const plus = (x) => (x > 0 ? "+" : "");

/** @param {Statistic} statistic @param {number} shader @returns {string} */
function change(statistic, shader) {
  const ratio = measures.ratio(statistic, shader);
  if (!ratio) return "";
  const size = Number.isFinite(ratio) ? (ratio * 100).toFixed(2) : "inf";
  return `${plus(ratio)}${size}% ${judgement(statistic, shader)}`.trim();
}
