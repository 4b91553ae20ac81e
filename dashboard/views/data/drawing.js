// The cells in sight, out of the window that the server sent. Scrolling goes by whole cells, as Excel's does.
const ROW_HEIGHT = 23, USUAL_WIDTH = 78, BESIDE_WIDTH = 82;
const TALLEST = 8_000_000; // Firefox ignores a height much above twice this

class Cells {
  constructor(onScroll) {
    this.table = element("table", { role: "grid" });
    this.view = element("div", { className: "view" }, this.table);
    this.room = element("div", {}, this.view);
    this.scroller = element("div", { className: "scroller", tabIndex: -1 }, this.room);
    this.ruler = document.createElement("canvas").getContext("2d");
    this.scroller.onscroll = () => {
      const { scrollTop, scrollLeft } = this.scroller;
      if (Math.abs(scrollTop - this.place.top * this.step) >= 1) this.place.top = Math.round(scrollTop / this.step);
      this.place.left = Math.round(scrollLeft / USUAL_WIDTH);
      onScroll();
    };
  }

  take(sheet, place) {
    Object.assign(this, { sheet, place });
    this.ruler.font = `600 12.3px ${getComputedStyle(this.scroller).fontFamily}`;
    sheet.cells[0].forEach((_, offset) => {
      // A title alone in its row spills over rather than widening the column.
      const texts = sheet.cells.filter((row) => row.filter((cell) => cell.text).length > 1).map((row) => row[offset].text);
      const widest = Math.max(0, ...texts.map((text) => this.ruler.measureText(text.slice(0, 40)).width + 16));
      place.widths[sheet.left + offset] = within(Math.ceil(widest), this.width(sheet.left + offset), 200);
    });
  }

  cell(row, column) { return this.sheet.cells[row - this.sheet.top]?.[column - this.sheet.left]; }
  width(column) { return this.place.widths[column] ?? USUAL_WIDTH; }
  at(row, column) { return this.table.querySelector(`td[data-cell="${address({ row, column })}"]`); }
  get step() { return Math.min(ROW_HEIGHT, TALLEST / this.sheet.height); }
  get rows() { return Math.max(1, Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - (this.sheet.across ? 3 : 1)); }
  get gutter() { return Math.max(40, 16 + 7 * String(this.sheet.height).length); }
  get beside() { return !this.sheet.across && this.scroller.clientWidth > 480; }

  // The columns that fit from `first` on, going right or left.
  fitting(first, direction = 1) {
    const columns = [];
    let free = this.scroller.clientWidth - this.gutter - (this.beside ? 2 * BESIDE_WIDTH : 0);
    for (let column = first; column >= 0 && column < this.sheet.width; column += direction) {
      free -= this.width(column);
      if (free < 0 && columns.length) break;
      columns.push(column);
    }
    return columns;
  }

  reveal({ row, column }) {
    this.place.top = within(this.place.top, row - this.rows + 1, row);
    this.place.left = within(this.place.left, this.fitting(column, -1).at(-1), column);
    this.follow();
  }

  follow() {
    this.size();
    this.scroller.scrollTo(this.place.left * USUAL_WIDTH, this.place.top * this.step);
  }

  size() {
    const { clientWidth, clientHeight } = this.scroller;
    const lowest = Math.max(0, this.sheet.height - this.rows), furthest = this.fitting(this.sheet.width - 1, -1).at(-1);
    this.place.top = within(this.place.top, 0, lowest);
    this.place.left = within(this.place.left, 0, furthest);
    Object.assign(this.view.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
    Object.assign(this.room.style, { width: `${clientWidth + furthest * USUAL_WIDTH}px`, height: `${clientHeight + lowest * this.step}px` });
  }

  get covered() {
    const { top, left } = this.place;
    return this.cell(top, left) && this.cell(Math.min(top + this.rows, this.sheet.height - 1), this.fitting(left).at(-1));
  }

  draw(selection) {
    this.size();
    const { words, height } = this.sheet, columns = this.fitting(this.place.left);
    const sized = (made, width) => (made.style.width = `${width}px`) && made;
    const titles = this.beside ? [words.fitted, words.residual] : [];
    const head = element("tr", {}, sized(element("th"), this.gutter),
      ...columns.map((column) => sized(this.heading(column, false, selection), this.width(column))),
      ...titles.map((title) => sized(element("th", { className: "beside" }, title), BESIDE_WIDTH)), element("th"));
    const rows = [];
    for (let row = this.place.top; row <= this.place.top + this.rows + 2 && row < height; row++) {
      const cells = columns.map((column) => this.drawn(row, column, selection));
      rows.push(element("tr", {}, this.heading(row, true, selection), ...cells, ...this.besides(row)));
      if (this.sheet.across && row === this.sheet.used - 1) rows.push(...this.belows(columns));
    }
    this.table.replaceChildren(head, ...rows);
  }

  heading(at, ofRow, selection) {
    const made = element("th", { scope: ofRow ? "row" : "col" }, ofRow ? String(at + 1) : letters(at));
    made.dataset[ofRow ? "row" : "column"] = at;
    made.classList.toggle("lit", ofRow ? selection.has(at, selection.left) : selection.has(selection.top, at));
    const field = ofRow === this.sheet.across && this.sheet.fields[at];
    if (!field) return made;
    const role = this.sheet.roles.find((each) => each.field === field.role);
    const button = element("button", { className: "role", title: field.name, ariaLabel: field.name, ariaHasPopup: "menu" }, role?.mark);
    button.dataset.field = at;
    if (role) Object.assign(button.style, { background: role.colour, color: "#fff" });
    made.append(button);
    return made;
  }

  drawn(row, column, selection) {
    const { across, header, span, records, fields, roles, words } = this.sheet, cell = this.cell(row, column) ?? { text: "" };
    const [record, position] = across ? [column, row] : [row, column];
    const field = fields[position], state = field && !records[record]?.title && records[record], heads = field && record === header;
    const made = element("td", { title: [state?.reason, "was" in cell && `${words.was} ${cell.was}`].filter(Boolean).join("\n") }, cell.text);
    Object.assign(made.dataset, { cell: address({ row, column }), row, column });
    const classes = {
      number: cell.number && !heads, header: heads, unused: !heads && (!state || state.reason), edited: "was" in cell,
      spills: !state && !heads && !cell.number && cell.text && this.cell(row, column + 1)?.text === "",
      struck: state?.reason && state.back, calculated: state && field.calculated, across,
      selected: selection.has(row, column), active: row === selection.active.row && column === selection.active.column,
    };
    const role = field && record >= span[0] && record <= span[1] && roles.find((each) => each.field === field.role);
    if (role) {
      made.style.setProperty("--role", role.colour);
      Object.assign(classes, { outlined: true, first: record === span[0], last: record === span[1] });
    }
    made.className = Object.keys(classes).filter((name) => classes[name]).join(" ");
    return made;
  }

  // Fitted values and residuals under a table that runs across, named in the cell before its first record.
  belows(columns) {
    const { records, span, words } = this.sheet;
    const text = (column, at) => records[column]?.beside?.[at] ?? (column === span[0] - 1 ? [words.fitted, words.residual][at] : "");
    return [0, 1].map((at) => element("tr", {}, element("th"), ...columns.map((column) => element("td", { className: "beside number" }, text(column, at)))));
  }

  besides(row) {
    const state = this.sheet.records[row], rest = element("td", { className: "rest" });
    if (!this.beside) return [rest];
    if (state?.reason && !state.asks) {
      return [element("td", { className: "reason", colSpan: 3, title: state.reason }, state.reason)];
    }
    return [...[0, 1].map((at) => element("td", { className: "beside number" }, state?.beside?.[at])), rest];
  }
}
