// The sheet as a whole: its bars, and what the mouse and the keys do. Joined to the other scripts by grid.py.
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
// Where each sheet was left, which outlasts a visit to another view.
const places = (window.sixfitPlaces ??= {});

class Grid {
  constructor(parent) {
    Object.assign(this, { client: crypto.randomUUID(), count: 0, pending: [], editing: null });
    this.cells = new Cells(() => this.commit() || this.draw());
    this.menu = new Menu((act) => this.send(act), () => this.focus());
    this.name = element("input", { className: "name-box", spellcheck: false });
    this.entry = element("input", { className: "entry", spellcheck: false });
    // It always has the focus, unseen until something is typed, so that an IME starts in the cell.
    this.typing = element("input", { className: "typing", spellcheck: false, autocomplete: "off" });
    this.tools = element("div", { className: "tools" });
    this.foot = element("div", { className: "foot" });
    this.frame = element("div", { className: "frame" }, this.cells.scroller, this.typing);
    const bar = element("div", { className: "bar" }, this.name, element("i", {}, "fx"), this.entry);
    parent.append(element("div", { className: "own-sheet" }, this.tools, bar, this.frame, this.foot, this.menu.box));
    this.listen();
    new ResizeObserver(() => this.frame.isConnected && this.draw()).observe(this.cells.scroller);
  }

  take(sheet, trigger) {
    const moved = sheet.id !== this.sheet?.id;
    Object.assign(this, { sheet, trigger });
    this.place = places[sheet.id] ??= { top: 0, left: 0, widths: {}, selection: new Selection({ row: 0, column: 0 }) };
    this.pending = this.pending.filter((act) => act.number > (sheet.done[this.client] ?? 0));
    this.cells.take(sheet, this.place);
    this.pending.filter((act) => act.do === "type").forEach((act) => this.pencil(act));
    if (!this.pending.length) this.menu.fill(sheet);
    [this.name.ariaLabel, this.entry.ariaLabel, this.typing.ariaLabel] = [sheet.words.name_box, sheet.words.formula_bar, sheet.words.cell];
    if (moved) this.cells.follow();
    if (sheet.goal && sheet.goal.id !== places.goal) {
      places.goal = sheet.goal.id;
      const { whole, at, what } = sheet.goal;
      const cell = whole === "rows" ? { row: at, column: 0 } : { row: 0, column: at };
      this.place.top = cell.row - 5;
      this.select(new Selection(cell, cell, whole));
      if (what === "record") this.focus();
    }
    this.draw();
  }

  // Each message repeats what is not yet acknowledged, since Streamlit keeps only the last of a quick run.
  send(act) {
    this.pending.push({ ...act, number: ++this.count });
    this.trigger("acts", { client: this.client, acts: this.pending });
  }

  get selection() { return this.place.selection; }
  focus() { this.typing.focus({ preventScroll: true }); }

  select(selection) {
    this.place.selection = selection;
    this.cells.reveal(selection.far);
    this.draw();
  }

  clamped({ row, column }) {
    return { row: within(row, 0, this.sheet.height - 1), column: within(column, 0, this.sheet.width - 1) };
  }

  move(down, right, extending) {
    const from = extending ? this.selection.far : this.selection.active;
    const to = this.clamped({ row: from.row + down, column: from.column + right });
    this.select(extending ? new Selection(this.selection.active, to, this.selection.whole) : new Selection(to));
  }

  // Ctrl and an arrow: to the table's edge, then to the sheet's.
  leap(down, right, extending) {
    const { row, column } = extending ? this.selection.far : this.selection.active, { across, header, span, fields } = this.sheet;
    const along = Boolean(down) !== across, positions = Object.keys(fields).map(Number), here = down ? row : column, way = down || right;
    const edges = along ? [0, header < 0 ? span[0] : header, span[1]] : [0, positions[0], positions.at(-1), (down ? this.sheet.height : this.sheet.width) - 1];
    const steps = edges.map((edge) => (edge - here) * way).filter((step) => step > 0);
    if (steps.length) this.move(down * Math.min(...steps), right * Math.min(...steps), extending);
  }

  draw() {
    const { selection, cells } = this, cell = cells.cell(selection.active.row, selection.active.column);
    cells.draw(selection);
    if (document.activeElement !== this.name) this.name.value = selection.text;
    if (!this.editing) this.entry.value = cell?.entry ?? cell?.text ?? "";
    const box = cells.at(selection.active.row, selection.active.column)?.getBoundingClientRect(), frame = this.frame.getBoundingClientRect();
    if (box) Object.assign(this.typing.style, { left: `${box.left - frame.left}px`, top: `${box.top - frame.top}px`, minWidth: `${box.width}px` });
    this.typing.classList.toggle("open", Boolean(this.editing));
    this.drawBars();
    if (!cells.covered && !this.pending.some((act) => act.do === "look")) this.send({ do: "look", top: this.place.top, left: this.place.left });
  }

  get isBlock() {
    const { top, bottom, left, right } = this.selection;
    return this.sheet.across ? right > left : bottom > top;
  }

  drawBars() {
    const { words, across, records, header, span } = this.sheet, { top, bottom, left, right, active, whole, text } = this.selection;
    const [first, last] = across ? [left, Math.min(right, this.sheet.width)] : [top, Math.min(bottom, this.sheet.height)];
    const states = Object.keys(records).filter((at) => at >= first && at <= last).map((at) => records[at]);
    const ofRecords = whole !== (across ? "rows" : "columns"), unseen = states.length <= Math.min(last, span[1]) - Math.max(first, span[0]) && last - first > 50;
    const rows = { first: first + 1, last: last + 1 }, oneRow = whole === "rows" && !across && first === last;
    this.fill(this.tools, [
      { label: `↶ ${words.undo}`, act: { do: "undo" }, disabled: !this.sheet.undo },
      { label: `↷ ${words.redo}`, act: { do: "redo" }, disabled: !this.sheet.redo },
      this.isBlock && { label: words.use_range.replace("…", text), act: { do: "range", cells: text }, className: "leading" },
      ofRecords && (unseen || states.some((state) => state.beside && !state.back)) && { label: words.leave_out, act: { do: "leave_out", ...rows } },
      ofRecords && (unseen || states.some((state) => state.back)) && { label: words.put_back, act: { do: "put_back", ...rows } },
      oneRow && first !== header && { label: words.as_header, act: { do: "header", row: first + 1 } },
      oneRow && first === header && { label: words.no_header, act: { do: "header", row: 0 } },
      this.sheet.range && { label: words.whole_sheet.replace("…", this.sheet.range), act: { do: "range", cells: null } },
    ]);
    const state = records[across ? active.column : active.row];
    const fit = !this.cells.beside && !across && state?.beside?.length && `${words.fitted} ${state.beside[0]}   ${words.residual} ${state.beside[1]}`;
    this.fill(this.foot, this.sheet.sheets.map((name) => ({ label: name, act: { do: "sheet", name }, className: name === this.sheet.sheet ? "current" : "" })),
      state?.reason || fit || words.hint);
  }

  // A button that is replaced between press and release would lose its click.
  fill(bar, buttons, note) {
    const shown = JSON.stringify([buttons, note]);
    if (bar.shown === shown) return;
    bar.shown = shown;
    const made = buttons.filter(Boolean).map(({ label, act, ...more }) => element("button", { ...more, onclick: () => this.act(act) }, label));
    const scrolled = bar.firstChild?.scrollLeft ?? 0;
    bar.replaceChildren(element("nav", {}, ...made), element("span", { title: note ?? "" }, note));
    bar.firstChild.scrollLeft = scrolled;
  }

  act(act) {
    this.commit();
    this.send(act);
    if (act.do === "range") this.select(new Selection(this.selection.active));
    this.focus();
  }

  pencil({ row, column, texts }) {
    texts.forEach((line, down) => line.forEach((text, right) => {
      const cell = this.cells.cell(row + down, column + right);
      if (cell) Object.assign(cell, { was: cell.was ?? cell.text, text, entry: text });
    }));
  }

  type(texts, { row, column }) {
    this.send({ do: "type", row, column, texts });
    this.pencil({ row, column, texts });
    this.draw();
  }

  // `fresh` is typing over the cell, where an arrow moves on; otherwise it moves the caret.
  begin(fresh) {
    if (this.editing) return;
    this.editing = { cell: this.selection.active, before: this.entry.value, fresh };
    if (!fresh) this.typing.value = this.entry.value;
    this.draw();
  }

  commit(keeping = true) {
    const { editing } = this, text = this.typing.value;
    if (!editing) return;
    [this.editing, this.typing.value] = [null, ""];
    if (keeping && text !== editing.before) this.type([[text]], editing.cell);
    else this.draw();
  }

  key(event) {
    const { key, shiftKey } = event, control = event.ctrlKey || event.metaKey, back = shiftKey ? -1 : 1, { active, top, left, bottom, right } = this.selection;
    if (event.isComposing || event.keyCode === 229) return;
    const atEdge = active.column === (shiftKey ? 0 : this.sheet.width - 1);
    if (key === "Tab" && atEdge && !this.editing) return; // on to the rest of the page
    if (key === "Enter" && this.isBlock && !this.editing) this.act({ do: "range", cells: this.selection.text });
    else if (key === "Enter" || key === "Tab") {
      this.commit();
      this.move(...(key === "Tab" ? [0, back] : [back, 0]));
    } else if (key === "Escape") this.commit(false);
    else if (key === "ArrowDown" && event.altKey) this.openMenu(this.sheet.across ? active.row : active.column);
    else if (key in MOVES && (!this.editing || this.editing.fresh)) {
      this.commit();
      control ? this.leap(...MOVES[key], shiftKey) : this.move(...MOVES[key], shiftKey);
    } else if (this.editing) return;
    else if (key === "F2") this.begin(false);
    else if (key === "PageDown" || key === "PageUp") this.move(key === "PageUp" ? -this.cells.rows : this.cells.rows, 0, shiftKey);
    else if (key === "Home") this.move(control ? -Infinity : 0, -Infinity, shiftKey);
    else if (key === " " && shiftKey) this.select(new Selection(active, this.selection.far, "rows"));
    else if (key === "Delete" || key === "Backspace") {
      this.send({ do: "clear", top, left, bottom: Math.min(bottom, this.sheet.height), right: Math.min(right, this.sheet.width) });
    } else if (control && /^[zy]$/i.test(key)) this.send({ do: /y/i.test(key) || shiftKey ? "redo" : "undo" });
    else return;
    event.preventDefault();
    if (this.menu.position === null) this.focus();
  }

  openMenu(position) {
    const button = this.cells.table.querySelector(`[data-field="${position}"]`);
    if (button) this.menu.open(this.sheet, position, button.parentElement);
  }

  press(event) {
    const target = event.target.closest("[data-row], [data-column]");
    if (!target) return;
    event.preventDefault();
    if (event.button || event.target.dataset.field) return;
    this.commit();
    const whole = target.dataset.cell ? null : "row" in target.dataset ? "rows" : "columns";
    const placeIn = ({ row = this.place.top, column = this.place.left }) => ({ row: Number(row), column: Number(column) });
    const far = placeIn(target.dataset), active = event.shiftKey ? this.selection.active : far;
    this.select(new Selection(active, far, whole));
    this.focus();
    if (event.detail === 2 && !whole) return this.begin(false);
    let pointer = event;
    const reach = () => {
      const box = this.cells.view.getBoundingClientRect(), { clientX: x, clientY: y } = pointer;
      const over = document.elementFromPoint(within(x, box.left + 2, box.right - 2), within(y, box.top + 2, box.bottom - 2))?.closest("tr > *");
      const to = over && this.cells.table.contains(over) ? { ...this.selection.far, ...over.parentElement.firstChild.dataset, ...over.dataset } : this.selection.far;
      const past = (at, low, high) => (at < low ? -1 : at > high ? 1 : 0);
      const down = whole === "columns" ? 0 : past(y, box.top + ROW_HEIGHT, box.bottom), right = whole === "rows" ? 0 : past(x, box.left + this.cells.gutter, box.right);
      const next = this.clamped({ row: Number(to.row) + down, column: Number(to.column) + right });
      if (address(next) !== address(this.selection.far)) this.select(new Selection(active, next, whole));
    };
    const dragging = new AbortController(), timer = setInterval(() => pointer !== event && reach(), 50);
    document.addEventListener("mousemove", (moved) => (pointer = moved), { signal: dragging.signal });
    document.addEventListener("mouseup", () => (pointer !== event && reach(), clearInterval(timer), dragging.abort()), { once: true });
  }

  copy(event) {
    const { top, left, bottom, right } = this.selection, lines = [];
    for (let row = top; row <= Math.min(bottom, this.sheet.height - 1); row++) {
      const line = [];
      for (let column = left; column <= Math.min(right, this.sheet.width - 1); column++) line.push(this.cells.cell(row, column));
      if (line.includes(undefined)) return void (this.foot.lastChild.textContent = this.sheet.words.too_much_to_copy);
      // Excel would run a text that starts like a formula.
      const textOf = ({ text, entry = text }) => (entry.startsWith("=") ? text : entry).replace(/\s/g, " ").replace(/^(?![-+][\d.,eE%+-]+$)[=+@-]/, "'$&");
      lines.push(line.map(textOf).join("\t"));
    }
    event.clipboardData.setData("text/plain", lines.join("\n").trimEnd());
    event.preventDefault();
  }

  listen() {
    const { name, entry, typing, cells } = this;
    cells.table.onmousedown = (event) => this.press(event);
    cells.table.onclick = ({ target }) => target.dataset.field && this.openMenu(Number(target.dataset.field));
    typing.onkeydown = entry.onkeydown = (event) => this.key(event);
    typing.oninput = () => (this.begin(true), (entry.value = typing.value));
    entry.onfocus = () => (this.begin(false), (this.editing.fresh = false));
    entry.oninput = () => (typing.value = entry.value);
    typing.onblur = entry.onblur = ({ relatedTarget }) => document.hasFocus() && ![typing, entry].includes(relatedTarget) && this.commit();
    typing.oncopy = (event) => this.editing || this.copy(event);
    typing.onpaste = (event) => {
      if (this.editing) return;
      event.preventDefault();
      const lines = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "").split(/\r?\n/);
      this.type(lines.map((line) => line.split("\t")), { row: this.selection.top, column: this.selection.left });
    };
    name.onfocus = () => name.select();
    name.oninput = () => name.setCustomValidity("");
    name.onkeydown = ({ key, isComposing }) => {
      if (key !== "Enter" || isComposing) return;
      const text = name.value.normalize("NFKC").trim().toUpperCase(), cell = placeOf(text);
      if (!cell && !/^[$A-Z\d]+\s*:\s*[$A-Z\d]+$/.test(text)) return name.setCustomValidity(this.sheet.words.bad_address), name.reportValidity();
      this.focus();
      if (!cell) return this.act({ do: "range", cells: text });
      if (!cells.at(cell.row, cell.column)) this.place.top = cell.row - 5;
      this.select(new Selection(this.clamped(cell)));
    };
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  (parentElement.sixfitGrid ??= new Grid(parentElement)).take(data, setTriggerValue);
}
