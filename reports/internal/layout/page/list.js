// The list of shaders, of which only the rows in sight exist.

const grid = byId("grid");
const searchable = data.shaders.map((name) => name.toLowerCase());

const list = {
  /** @type {Statistic | undefined} none if only code changed */
  statistic: undefined,
  /** @type {number[]} every shader */
  sorted: [],
  /** @type {number[]} those that pass the filters */
  shown: [],
  /** an index of shown */
  cursor: 0,
};

const rowHeight = () => parseFloat(getComputedStyle(grid).getPropertyValue("--row"));
const rowsInSight = () => Math.floor((grid.clientHeight - byId("columns").offsetHeight) / rowHeight());

/** @param {View} view */
function sortList({ statistic, key, descending }) {
  const sign = descending ? -1 : 1;
  const keys = key === "name" || !statistic ? data.shaders : data.shaders.map((_, i) => measures[key](statistic, i) || 0);
  list.statistic = statistic;
  list.sorted = data.shaders.map((_, i) => i).sort((a, b) => (keys[a] === keys[b] ? a - b : keys[a] < keys[b] ? -sign : sign));
}

/** @param {View} view */
function filterList({ statistic, name, app, stage, show }) {
  const words = name.toLowerCase().split(/\s+/).filter(Boolean);
  const isIn = (category, chosen, i) => !chosen || category.names[category.of[i]] === chosen;
  const isShown = (i) => !show || (show === "code" ? i in data.diffs : tone(statistic, i) === show);
  const isNamed = (i) => words.every((word) => searchable[i].includes(word));
  list.shown = list.sorted.filter((i) => isIn(data.apps, app, i) && isIn(data.stages, stage, i) && isShown(i) && isNamed(i));
  list.cursor = 0;
  byId("count").textContent = `${list.shown.length} of ${data.shaders.length}`;
  byId("rows").style.height = `calc(${list.shown.length} * var(--row))`;
  grid.ariaRowCount = list.shown.length + 1;
  grid.scrollTop = 0;
}

/** @param {number} shader @returns {HTMLElement} */
function nameCell(shader) {
  const link = element("a", data.shaders[shader]);
  Object.assign(link, { href: linkTo({ section: "", shader: data.shaders[shader] }), tabIndex: -1, title: data.shaders[shader] });
  const cell = element("div", "");
  cell.append(link);
  if (shader in data.diffs) cell.append(element("small", "diff"));
  return cell;
}

/** @param {number} position an index of list.shown @returns {HTMLElement} */
function row(position) {
  const shader = list.shown[position];
  const s = list.statistic;
  const cells = [nameCell(shader)];
  if (s) {
    const delta = measures.delta(s, shader);
    for (const text of [number(s.before[shader]), number(s.after[shader]), plus(delta) + number(delta)]) {
      cells.push(element("div", text));
    }
    cells.push(element("div", change(s, shader), judgement(s, shader)));
  }
  for (const cell of cells) cell.role = "gridcell";
  const div = element("div", "");
  Object.assign(div, { id: `row-${position}`, role: "row", ariaRowIndex: position + 2, ariaSelected: position === list.cursor });
  div.style.top = `calc(${position} * var(--row))`;
  div.append(...cells);
  div.addEventListener("click", (event) => {
    if (!event.target.closest("a")) choose({ shader: data.shaders[shader] });
  });
  return div;
}

function drawRows() {
  const margin = 14;
  const top = Math.floor(grid.scrollTop / rowHeight());
  const rows = [];
  for (let i = Math.max(top - margin, 0); i < Math.min(top + 2 * margin, list.shown.length); i++) {
    rows.push(row(i));
  }
  byId("rows").replaceChildren(...rows);
  const active = byId(`row-${list.cursor}`);
  if (active) grid.setAttribute("aria-activedescendant", active.id);
  else grid.removeAttribute("aria-activedescendant");
}

/** @param {number} position */
function moveCursor(position) {
  list.cursor = Math.max(0, Math.min(position, list.shown.length - 1));
  const top = list.cursor * rowHeight();
  grid.scrollTop = Math.min(top, Math.max(grid.scrollTop, top - (rowsInSight() - 1) * rowHeight()));
  drawRows();
}

/** @param {KeyboardEvent} event */
function onListKey(event) {
  if (event.target !== grid || list.shown.length === 0) return;
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: rowsInSight(), PageUp: -rowsInSight(), End: Infinity, Home: -Infinity }[event.key];
  if (step) {
    moveCursor(list.cursor + step);
  } else if (event.key === "Enter") {
    choose({ shader: data.shaders[list.shown[list.cursor]] });
  } else {
    return;
  }
  event.preventDefault();
}
