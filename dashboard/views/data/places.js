// Addresses and selections. Rows and columns count from 0.
const letters = (column) => (column >= 26 ? letters(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
const address = ({ row, column }) => letters(column) + (row + 1);
const within = (value, low, high) => Math.max(low, Math.min(value, high));

// A cell from B4, or from a bare row number.
const placeOf = (text) => {
  const parts = /^([A-Z]{0,3})([1-9]\d*)$/.exec(text.normalize("NFKC").toUpperCase().replace(/[$\s,]/g, ""));
  if (!parts) return null;
  const column = [...parts[1]].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return { row: Number(parts[2]) - 1, column: Math.max(column, 0) };
};

class Selection {
  // `whole` is "rows" or "columns" after a press on a heading.
  constructor(active, far = active, whole = null) {
    Object.assign(this, { active, far, whole });
    [this.top, this.bottom] = whole === "columns" ? [0, Infinity] : [active.row, far.row].sort((a, b) => a - b);
    [this.left, this.right] = whole === "rows" ? [0, Infinity] : [active.column, far.column].sort((a, b) => a - b);
  }

  has(row, column) {
    return row >= this.top && row <= this.bottom && column >= this.left && column <= this.right;
  }

  get text() {
    if (this.whole === "rows") return `${this.top + 1}:${this.bottom + 1}`;
    if (this.whole === "columns") return `${letters(this.left)}:${letters(this.right)}`;
    const first = address({ row: this.top, column: this.left }), last = address({ row: this.bottom, column: this.right });
    return first === last ? first : `${first}:${last}`;
  }
}

// Text only ever enters the page as a text node.
const element = (tag, properties = {}, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
};
