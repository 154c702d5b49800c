// The dialog that shows one shader.

/** @type {HTMLDialogElement} */
const dialog = byId("shader");

/** @param {number} shader @returns {string} */
function codeNote(shader) {
  if (shader in data.missing) return `No code: ${data.missing[shader]}.`;
  if (!data.command) return "No code: a result file has only statistics.";
  return shader in data.diffs ? "This prints the whole diff:" : "This page does not have its diff, which this prints:";
}

/** @param {number} shader @returns {string} */
function diffCommand(shader) {
  const name = data.shaders[shader];
  return data.command && `${data.command} ${name.startsWith("-") ? "-- " : ""}'${name.replaceAll("'", "'\\''")}'`;
}

/** @param {Lines | undefined} lines */
function showLines(lines) {
  const table = byId("shader-lines").firstChild;
  byId("shader-source").textContent = lines?.note ?? "";
  byId("shader-lines").hidden = !lines?.rows.length;
  table.replaceChildren();
  if (!lines?.rows.length) return;
  const cell = (tag) => (text, column) => {
    const made = element(tag, text, column > 1 ? "number" : "");
    made.dataset.column = lines.header[column];
    return made;
  };
  table.createCaption().textContent = lines.title;
  table.createTHead().insertRow().append(...lines.header.map(cell("th")));
  const body = table.createTBody();
  for (const row of lines.rows) body.insertRow().append(...row.map(cell("td")));
}

/** @param {number} shader */
function showShader(shader) {
  const moved = data.statistics.filter((s) => tone(s, shader));
  const describe = (s) => `${s.name} ${number(s.before[shader])} → ${number(s.after[shader])} (${change(s, shader)})`;
  const classes = { "+": "added", "-": "removed", "@": "hunk", "!": "hunk" };
  const lines = data.diffs[shader] ?? [];
  byId("shader-name").textContent = data.shaders[shader];
  byId("shader-link").href = linkTo({});
  byId("shader-moves").replaceChildren(...moved.map((s) => element("li", describe(s), judgement(s, shader))));
  showLines(data.lines[shader]);
  byId("shader-note").textContent = codeNote(shader);
  byId("shader-command").textContent = diffCommand(shader);
  byId("shader-caveat").hidden = !lines.some((line) => line.startsWith("!"));
  byId("shader-diff").replaceChildren(...lines.map((line) => element("div", line, classes[line[0]])));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  byId("shader-diff").scrollTop = 0;
}
