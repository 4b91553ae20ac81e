// A column's menu: its role, and ticks for its values once the server has listed them.
class Menu {
  constructor(send, onClose) {
    Object.assign(this, { send, position: null });
    this.box = element("div", { className: "menu", popover: "auto" });
    this.box.ontoggle = ({ newState }) => {
      if (newState !== "closed") return;
      this.position = null;
      if (document.activeElement === document.body || this.box.contains(document.activeElement)) onClose();
    };
  }

  open(sheet, position, under) {
    const field = sheet.fields[position], { words } = sheet;
    const item = (label, act, colour, chosen) => {
      const made = element("button", { onclick: () => (this.box.hidePopover(), this.send({ ...act, position })) }, element("i"), label);
      made.firstChild.style.background = colour ?? "";
      made.ariaPressed = Boolean(chosen);
      return made;
    };
    const items = sheet.roles.filter((role) => field.numeric || !role.numeric).flatMap((role) => [
      item(role.label, { do: "role", role: role.field }, role.colour, role.field === field.role),
      role.join && role.field !== field.role && item(role.join, { do: "role", role: role.field, joining: true }, role.colour),
    ]);
    const onlyY = field.role === "y" && Object.values(sheet.fields).filter((each) => each.role === "y").length === 1;
    this.ticks = element("div", { className: "ticks" });
    this.box.replaceChildren(...[
      element("b", {}, field.name), ...items,
      field.role && !onlyY && item(words.no_role, { do: "role", role: null }),
      field.calculated && item(words.remove_column, { do: "remove" }), this.ticks,
    ].filter(Boolean));
    const { left, bottom } = under.getBoundingClientRect();
    Object.assign(this.box.style, { left: `${Math.min(left, innerWidth - 260)}px`, top: `${bottom + 2}px` });
    this.box.showPopover();
    this.box.querySelector("button")?.focus();
    this.position = position;
    this.send({ do: "list", position });
  }

  // Filled once, so that a tick is not undone by the answer to the one before it.
  fill({ ticks, words }) {
    if (!ticks?.values.length || ticks.position !== this.position || this.ticks.firstChild) return;
    const boxes = ticks.values.map(([value, checked]) => element("input", { type: "checkbox", value, checked }));
    const all = element("input", { type: "checkbox" });
    const mark = () => {
      all.checked = boxes.every((box) => box.checked);
      all.indeterminate = !all.checked && boxes.some((box) => box.checked);
    };
    this.ticks.onchange = ({ target }) => {
      if (target === all) boxes.forEach((box) => (box.checked = all.checked));
      mark();
      const kept = boxes.flatMap((box, at) => (box.checked ? [ticks.values[at][0]] : []));
      if (kept.length) this.send({ do: "tick", position: ticks.position, kept });
    };
    mark();
    this.ticks.append(element("b", {}, words.ticks), element("label", {}, all, words.all),
      ...boxes.map((box) => element("label", {}, box, box.value || words.blank)));
  }
}
