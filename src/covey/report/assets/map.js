// After Okabe and Ito, and Paul Tol. Colour only parts neighbours; the names say which is which.
const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7a68c9", "#999933", "#44aa99", "#aa4499"];

class TextMap {
  constructor(canvas) {
    Object.assign(this, { canvas, lit: null, boxes: [], pointers: new Map(), isSelecting: false, selection: null });
    const cluster = data.texts.cluster.slice(0, data.map.length / 2);
    this.x = cluster.map((_, point) => data.map[2 * point]);
    this.y = cluster.map((_, point) => data.map[2 * point + 1]);
    this.extent = [largest(this.x) || 1, largest(this.y) || 1];
    this.members = data.clusters.map(() => []);
    cluster.forEach((place, point) => this.members[place].push(point));
    const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
    this.middles = this.members.map((own) => [this.x, this.y].map((axis) => median(own.map((point) => axis[point]))));
    this.bySize = data.clusters.map((_, place) => place).sort((a, b) => data.clusters[b].size - data.clusters[a].size);
    this.colours = this.chooseColours();
    Object.assign(this, { zoom: 1, panX: 0, panY: 0 });
    this.listen();
  }

  // Each cluster takes the colour whose nearest use is farthest away.
  chooseColours() {
    const colours = [], done = [];
    for (const place of this.bySize) {
      const [x, y] = this.middles[place], room = PALETTE.map(() => Infinity);
      for (const [colour, [otherX, otherY]] of done) room[colour] = Math.min(room[colour], Math.hypot(x - otherX, y - otherY));
      const colour = Math.max(0, room.indexOf(Math.max(...room)));
      colours[place] = PALETTE[colour];
      if (x !== undefined) done.push([colour, [x, y]]);
    }
    return colours;
  }

  listen() {
    const { canvas, pointers } = this, at = (event) => [event.offsetX, event.offsetY];
    new ResizeObserver(() => this.draw()).observe(canvas);
    canvas.addEventListener("wheel", (event) => {
      if (!(event.ctrlKey || event.metaKey || document.activeElement === canvas)) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.max(-60, Math.min(60, event.deltaY)) / 200), at(event));
    }, { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, at(event));
      this.travelled = 0;
      if (this.isSelecting || event.shiftKey) this.selection = [at(event), at(event)];
    });
    canvas.addEventListener("pointermove", (event) => {
      const before = pointers.get(event.pointerId), now = at(event);
      if (!before) return this.hover(now);
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      const apart = (from, to) => Math.hypot(from[0] - to[0], from[1] - to[1]);
      if (this.selection) this.select(now);
      else if (other) this.zoomBy(apart(now, other) / (apart(before, other) || 1), other);
      else this.move(now[0] - before[0], now[1] - before[1]);
      this.travelled += apart(now, before);
      pointers.set(event.pointerId, now);
    });
    for (const ending of ["pointercancel", "pointerup"]) {
      canvas.addEventListener(ending, (event) => {
        const { selection } = this;
        pointers.delete(event.pointerId);
        this.selection = null;
        if (selection && ending === "pointerup" && this.travelled > 5) this.read(...selection);
      });
    }
    canvas.addEventListener("pointerleave", (event) => { if (event.pointerType === "mouse") find("#tip").hidden = true; });
    canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) => {
      if (this.travelled > 5) return;
      const box = this.boxes.find((box) => x > box.left && x < box.right && Math.abs(y - box.y) < 10);
      if (box) go({ subject: clusters[box.place].id });
      else this.hover([x, y]);
    });
    canvas.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
      const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
      if (event.ctrlKey || event.metaKey || !(step || factor)) return;
      event.preventDefault();
      if (step) this.move(...step);
      else this.zoomBy(factor);
    });
  }

  // Show the whole map, with any `points` lit.
  show(points) {
    Object.assign(this, { zoom: 1, panX: 0, panY: 0, lit: points && new Set(points) });
    this.draw();
  }

  setSelecting(isSelecting) {
    this.isSelecting = isSelecting;
    find("#select").setAttribute("aria-pressed", isSelecting);
    this.draw();
  }

  select(corner) {
    this.selection[1] = corner;
    this.draw();
  }

  // Go to the texts between two corners of the canvas.
  read(...corners) {
    const [origin, unit] = [this.onScreen(0, 0), this.onScreen(1, 1)];
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => Math.round((corner[axis] - origin[axis]) / (unit[axis] - origin[axis]))));
    this.setSelecting(false);
    go({ area: [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)].join() });
  }

  move(x, y) {
    this.panX += x;
    this.panY += y;
    this.draw();
  }

  zoomBy(factor, [x, y] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]) {
    const zoom = Math.max(1, Math.min(80, this.zoom * factor)), change = zoom / this.zoom;
    this.zoom = zoom;
    this.move((this.panX - x) * (change - 1), (this.panY - y) * (change - 1));
  }

  onScreen(x, y) {
    return [
      this.panX + this.zoom * (30 + (this.width - 60) * x / this.extent[0]),
      this.panY + this.zoom * (24 + (this.height - 48) * y / this.extent[1]),
    ];
  }

  hover([x, y]) {
    let nearest = -1, gap = 14;
    for (let point = 0; point < this.x.length; point++) {
      const [ownX, ownY] = this.onScreen(this.x[point], this.y[point]), distance = Math.hypot(ownX - x, ownY - y);
      if (distance < gap && (!this.lit || this.lit.has(point))) [nearest, gap] = [point, distance];
    }
    const tip = find("#tip");
    tip.hidden = nearest < 0;
    if (tip.hidden) return;
    tip.replaceChildren(h("b", { dir: "auto" }, clusters[data.texts.cluster[nearest]].name), h("div", { dir: "auto" }, data.texts.text[nearest].slice(0, 600)));
    tip.style.left = `${Math.max(0, Math.min(x + 14, this.width - tip.offsetWidth))}px`;
    tip.style.top = `${y > this.height / 2 ? y - tip.offsetHeight - 12 : y + 16}px`;
  }

  draw() {
    const { canvas, lit } = this, pen = canvas.getContext("2d"), style = getComputedStyle(canvas);
    if (!canvas.clientWidth) return;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    canvas.classList.toggle("held", this.zoom > 1 || this.isSelecting);
    find("#tip").hidden = true;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const radius = Math.min(5, Math.max(1, 0.13 * Math.sqrt(this.width * this.height / this.x.length)) * this.zoom ** 0.4);
    for (const bright of lit ? [false, true] : [true]) {
      const size = bright && lit ? radius + 1 : radius;
      pen.globalAlpha = bright ? 0.75 : 0.15;
      this.members.forEach((own, place) => {
        pen.fillStyle = bright ? this.colours[place] : "#8a93a3";
        pen.beginPath();
        for (const point of own) {
          if (lit && lit.has(point) !== bright) continue;
          const [x, y] = this.onScreen(this.x[point], this.y[point]);
          pen.moveTo(x + size, y);
          pen.arc(x, y, size, 0, 2 * Math.PI);
        }
        pen.fill();
      });
    }
    this.drawNames(pen, style);
    if (!this.selection) return;
    const [[left, top], [right, bottom]] = this.selection;
    Object.assign(pen, { strokeStyle: style.color, lineWidth: 1 }).strokeRect(left, top, right - left, bottom - top);
  }

  // Larger clusters are named first, and a name with no room waits until the reader zooms in.
  drawNames(pen, style) {
    Object.assign(pen, { globalAlpha: 1, lineWidth: 4, lineJoin: "round", textBaseline: "middle", fillStyle: style.color });
    pen.strokeStyle = style.getPropertyValue("--card");
    pen.font = `600 ${this.bySize.length > 30 || this.width < 600 ? 12 : 14}px ${style.fontFamily}`;
    this.boxes = [];
    for (const place of this.bySize) {
      if (!this.members[place].some((point) => !this.lit || this.lit.has(point))) continue;
      const { name } = data.clusters[place], [x, middle] = this.onScreen(...this.middles[place]);
      const y = middle - (this.members[place].length < 0.03 * this.x.length ? 12 : 0); // above a cluster that it would hide
      if (x < 0 || x > this.width || y < 0 || y > this.height) continue;
      const width = pen.measureText(name).width, left = Math.max(4, Math.min(x - width / 2, this.width - width - 4));
      if (this.boxes.some((box) => left < box.right + 10 && left + width > box.left - 10 && Math.abs(y - box.y) < 19)) continue;
      this.boxes.push({ place, left, right: left + width, y });
      pen.strokeText(name, left, y);
      pen.fillText(name, left, y);
    }
  }
}
