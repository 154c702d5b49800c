// Reads the view from the address, and ties the controls to that.

/**
 * @typedef {object} View
 * @property {Statistic | undefined} statistic
 * @property {string} key of the order: "name", or one of the measures
 * @property {boolean} descending
 * @property {string} name words that a shader's name has
 * @property {string} app
 * @property {string} stage
 * @property {string} show "", "better", "worse" or "code"
 */

const sortButtons = [...byId("columns").querySelectorAll("button")];

/** @type {View | undefined} */
let view;

/** What the page has no choice for is passed over. @returns {View} */
function readView() {
  const among = (key, choices) => (choices.includes(parameter(key)) ? parameter(key) : "");
  const statistic = data.statistics.find((s) => s.name === parameter("stat")) ?? data.statistics[0];
  const orders = sortButtons.flatMap(({ dataset }) => [dataset.key, `-${dataset.key}`]);
  const order = among("sort", orders) || (statistic ? "-ratio" : "name");
  return {
    statistic,
    key: order.replace("-", ""),
    descending: order.startsWith("-"),
    name: parameter("name"),
    app: among("app", data.apps.names),
    stage: among("stage", data.stages.names),
    show: among("show", ["better", "worse", "code"]),
  };
}

function drawControls() {
  if (view.statistic) selectOption(byId("statistic"), view.statistic.name);
  for (const id of ["app", "stage", "show"]) selectOption(byId(id), view[id]);
  if (byId("filter").value !== view.name) byId("filter").value = view.name;
  byId("listed").textContent = view.statistic ? `: ${view.statistic.name}` : "";
  for (const button of sortButtons) {
    const order = view.descending ? "descending" : "ascending";
    button.parentElement.ariaSort = button.dataset.key === view.key ? order : null;
  }
}

function draw() {
  const last = view;
  view = readView();
  const differs = (keys) => !last || keys.some((key) => last[key] !== view[key]);
  drawControls();
  if (differs(["statistic", "key", "descending"])) sortList(view);
  if (differs(Object.keys(view))) {
    filterList(view);
    drawPlots();
  }
  const shader = data.shaders.indexOf(parameter("shader"));
  const position = shader < 0 ? -1 : list.shown.indexOf(shader);
  if (position < 0) drawRows();
  else moveCursor(position);
  if (shader < 0) dialog.close();
  else showShader(shader);
}

/** @param {string} key */
function chooseOrder(key) {
  const descending = key === view.key ? !view.descending : key !== "name";
  choose({ sort: descending ? `-${key}` : key });
}

if (data.statistics.length > 0) {
  byId("statistic").append(...data.statistics.map((s) => new Option(s.comparable ? s.name : `${s.name} (does not compare)`, s.name)));
  byId("statistic").addEventListener("change", (event) => choose({ stat: event.target.value }));
}
byId("app").append(...data.apps.names.map((name) => new Option(name, name)));
byId("stage").append(...data.stages.names.map((name) => new Option(name, name)));
for (const id of ["app", "stage", "show"]) {
  byId(id).addEventListener("change", (event) => choose({ [id]: event.target.value }));
}
// Back undoes a search, not each of its letters.
byId("filter").addEventListener("input", (event) => choose({ name: event.target.value }, view.name !== ""));
for (const button of sortButtons) {
  button.addEventListener("click", () => chooseOrder(button.dataset.key));
}
grid.addEventListener("scroll", drawRows);
grid.addEventListener("keydown", onListKey);
dialog.addEventListener("close", () => {
  if (dialog.open || !parameter("shader")) return;
  choose({ shader: "" });
  grid.focus();
});
addEventListener("resize", drawPlots);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawPlots);
byId("shaders").hidden = data.shaders.length === 0;
followAddress(draw);
