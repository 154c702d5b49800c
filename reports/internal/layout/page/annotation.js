// Links the source, the assembly and the plot of an annotated shader. The address names
// the chosen row.

const source = document.getElementById("source");
const code = document.getElementById("code");
const plot = document.getElementById("plot");
const instructions = [...code.querySelectorAll("[id]")];

/** An instruction's line, and those of the calls around it. @param {HTMLElement} row @returns {string[]} */
const stackOf = (row) => row.dataset.stack.split(" ");

/** Scrolls a pane, and never the page, if a row is out of sight. @param {HTMLElement} row */
function reveal(row) {
  const pane = row.closest(".pane");
  const top = row.offsetTop - pane.scrollTop;
  if (top < row.offsetHeight || top + 2 * row.offsetHeight > pane.clientHeight) {
    pane.scrollTop = row.offsetTop - pane.clientHeight / 3;
  }
}

/** @param {HTMLElement[]} rows */
function shade(rows) {
  const bar = (row) => `M${row.id.slice(1)} 0h1v${row.children[1].textContent}h-1z`;
  document.getElementById("chosen").setAttribute("d", rows.map(bar).join(""));
}

/** Chooses a line or an instruction, and marks what the other pane has of it. @param {HTMLElement} row */
function choose(row) {
  for (const old of document.querySelectorAll('.linked, [aria-selected="true"]')) {
    old.classList.remove("linked");
    old.setAttribute("aria-selected", "false");
  }
  const isLine = source.contains(row);
  const linked = isLine ? instructions.filter((i) => stackOf(i).includes(row.id)) : stackOf(row).map((id) => document.getElementById(id));
  for (const other of linked) other.classList.add("linked");
  row.setAttribute("aria-selected", "true");
  row.closest(".pane").setAttribute("aria-activedescendant", row.id);
  reveal(row);
  if (linked.length > 0) reveal(linked[0]);
  shade(isLine ? linked : [row]);
  const count = `${linked.length} instruction${linked.length === 1 ? "" : "s"} of this line and its calls.`;
  document.getElementById("status").textContent = isLine ? count : `This is for ${row.title}.`;
}

/** @param {HTMLElement} row */
function visit(row) {
  choose(row);
  history.replaceState(null, "", `#${row.id}`);
}

/** @param {HTMLElement} pane @param {KeyboardEvent} event */
function step(pane, event) {
  const rows = [...pane.querySelectorAll("[id]")];
  const at = rows.findIndex((row) => row.matches('.linked, [aria-selected="true"]'));
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + 20, PageUp: at - 20, Home: 0, End: rows.length }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  visit(rows[Math.max(0, Math.min(to, rows.length - 1))]);
}

function followAddress() {
  const named = document.getElementById(location.hash.slice(1));
  choose(named?.matches(".row") ? named : code.querySelector(".peak"));
}

for (const pane of [source, code]) {
  pane.addEventListener("keydown", (event) => step(pane, event));
  pane.addEventListener("click", (event) => {
    const row = event.target.closest(".row[id]");
    if (row) visit(row);
  });
}
plot.addEventListener("click", (event) => {
  const { left, width } = plot.getBoundingClientRect();
  const at = Math.floor(((event.clientX - left) / width) * instructions.length);
  visit(instructions[Math.max(0, Math.min(at, instructions.length - 1))]);
});
addEventListener("hashchange", followAddress);
followAddress();
