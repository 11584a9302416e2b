// The map: its hexes as the server draws them, what is marked on them, and which part is in view.

import { byId, shape } from "./dom.js";
import { post } from "./server.js";

const MARGIN = 70, NARROWEST = 240, FINGER = 48, HEX_WIDTH = 104;

export const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
export const nearest = (points, to) => points.reduce((one, other) => (apart(other, to) < apart(one, to) ? other : one));

export class MapView {
  svg = byId("map");
  hexes = new Map();
  view = { x: 0, y: 0, width: 1000 };
  outline = "";
  cursor = null;
  drawn = Promise.resolve();

  constructor() {
    byId("zoom-in").onclick = () => this.zoom(0.7);
    byId("zoom-out").onclick = () => this.zoom(1.4);
    byId("zoom-all").onclick = () => this.showAll();
    new ResizeObserver(() => this.look()).observe(this.svg);
  }

  show(state) {
    this.drawn = this.draw(state);
    return this.drawn;
  }

  async draw({ title, company, corners, hexes = [] }) {
    const outline = JSON.stringify([title, hexes.map((hex) => hex.id)]);
    if (outline !== this.outline) this.setOut(hexes, corners, outline);
    for (const hex of hexes) Object.assign(this.hexes.get(hex.id), hex);
    const stale = [...this.hexes.values()].filter((hex) => hex.shown !== hex.face).map((hex) => hex.id);
    if (stale.length === 0) return;
    for (const [id, [face, under, over]] of Object.entries(await post("faces", { company }, stale))) {
      const hex = this.hexes.get(id);
      if (hex?.face !== face) continue; // the board has changed again since
      hex.shown = face;
      hex.under.innerHTML = under;
      hex.over.innerHTML = over;
    }
  }

  setOut(hexes, corners, outline) {
    this.outline = outline;
    this.points = corners?.join(" ");
    this.cursor = null;
    this.hexes.clear();
    for (const layer of ["ground", "marks", "targets", "routes", "slips"]) byId(layer).replaceChildren();
    byId("cursor").setAttribute("points", "");
    for (const hex of hexes) {
      const transform = `translate(${hex.x} ${hex.y})`;
      const [under, over] = ["ground", "marks"].map((id) => byId(id).appendChild(shape("g", { transform })));
      byId("targets").append(shape("polygon", { transform, points: this.points, "data-hex": hex.id }));
      this.hexes.set(hex.id, { ...hex, transform, under, over });
    }
    this.showAll();
  }

  rings(ids) {
    const hexes = [...new Set(ids)].map((id) => this.hexes.get(id)).filter(Boolean);
    return hexes.map(({ id, transform }) => shape("polygon", { transform, points: this.points, class: "ring", "data-ring": id }));
  }

  ring(ids) {
    byId("slips").replaceChildren(...this.rings(ids));
  }

  // Draws a plan's hexes and its run over the board, or with no plan takes them away.
  preview(plan) {
    this.svg.classList.toggle("previewing", Boolean(plan));
    byId("preview").replaceChildren();
    if (!plan) return;
    const drawn = (markup, attributes) => Object.assign(shape("g", attributes), { innerHTML: markup });
    const faces = Object.entries(plan.faces).map(([id, [, under, over]]) => ({ ...this.hexes.get(id), under, over }));
    byId("preview").append(
      ...faces.map(({ under, transform }) => drawn(under, { transform })),
      drawn(plan.overlay, {}),
      ...faces.map(({ over, transform }) => drawn(over, { transform })),
      ...this.rings(Object.keys(plan.faces)),
    );
    if (faces.length > 0) this.bringIntoView(faces[0]);
  }

  // Moves the cursor there, and if `close`, comes near enough for a finger.
  point(id, close = false) {
    this.cursor = this.hexes.get(id);
    byId("cursor").setAttribute("points", this.points);
    byId("cursor").setAttribute("transform", this.cursor.transform);
    const widest = (this.svg.getBoundingClientRect().width * HEX_WIDTH) / FINGER;
    if (close && this.view.width > widest) this.view = { x: this.cursor.x, y: this.cursor.y, width: widest };
    this.bringIntoView(this.cursor);
  }

  bringIntoView({ x, y }) {
    const { width, height } = this.svg.getBoundingClientRect();
    const across = this.view.width / 2 - 50;
    const down = (this.view.width * height) / width / 2 - 50;
    if (Math.abs(x - this.view.x) > across || Math.abs(y - this.view.y) > down) Object.assign(this.view, { x, y });
    this.look();
  }

  showAll() {
    if (!this.hexes.size) return;
    const [xs, ys] = ["x", "y"].map((axis) => [...this.hexes.values()].map((hex) => hex[axis]));
    const span = (values) => Math.max(...values) - Math.min(...values) + 2 * MARGIN;
    const middle = (values) => (Math.max(...values) + Math.min(...values)) / 2;
    const { width, height } = this.svg.getBoundingClientRect();
    this.whole = Math.max(span(xs), (span(ys) * width) / (height || 1));
    this.view = { x: middle(xs), y: middle(ys), width: this.whole };
    this.look();
  }

  look() {
    const { width, height } = this.svg.getBoundingClientRect();
    const { x, y, width: across } = this.view;
    const down = (across * height) / (width || 1);
    this.svg.setAttribute("viewBox", `${x - across / 2} ${y - down / 2} ${across} ${down}`);
  }

  // Gives the point of the map that is at this point of the screen.
  onMap({ x, y }) {
    const box = this.svg.getBoundingClientRect();
    const scale = this.view.width / box.width;
    return { x: this.view.x + (x - box.left - box.width / 2) * scale, y: this.view.y + (y - box.top - box.height / 2) * scale };
  }

  // Keeps that point of the screen still, which by default is the middle of the map.
  zoom(factor, about) {
    const before = about && this.onMap(about);
    this.view.width = Math.min(Math.max(this.view.width * factor, NARROWEST), 2 * (this.whole ?? this.view.width));
    if (about) this.pan(before, this.onMap(about));
    else this.look();
  }

  pan(from, to) {
    this.view.x += from.x - to.x;
    this.view.y += from.y - to.y;
    this.look();
  }
}
