// The map: its hexes as the server draws them, and panning, zooming and picking by pointer or keyboard.

import { byId, shape } from "./dom.js";
import { post } from "./server.js";

const MARGIN = 70, NARROWEST = 240, TAP_SLACK = 8, FINGER = 48, HEX_WIDTH = 104;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class MapView {
  hexes = new Map();
  pointers = new Map();
  view = { x: 0, y: 0, width: 1000 };
  outline = "";
  cursor = null;

  constructor(onPick) {
    this.svg = byId("map");
    this.onPick = onPick;
    this.svg.onpointerdown = (event) => this.press(event);
    this.svg.onpointermove = (event) => this.drag(event);
    this.svg.onpointerup = this.svg.onpointercancel = (event) => this.release(event);
    this.svg.onkeydown = (event) => this.key(event);
    this.svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(event.deltaY / 500), event.clientX, event.clientY);
    }, { passive: false });
    byId("zoom-in").onclick = () => this.zoom(0.7);
    byId("zoom-out").onclick = () => this.zoom(1.4);
    byId("zoom-all").onclick = () => this.showAll();
    new ResizeObserver(() => this.look()).observe(this.svg);
  }

  async show(state) {
    const hexes = state.hexes ?? [];
    const outline = JSON.stringify([state.title, hexes.map((hex) => hex.id)]);
    if (outline !== this.outline) this.setOut(hexes, state.corners, outline);
    for (const hex of hexes) this.hexes.get(hex.id).wanted = hex.face;
    const stale = [...this.hexes.values()].filter((hex) => hex.shown !== hex.wanted).map((hex) => hex.id);
    const faces = stale.length ? await post("faces", stale) : {};
    for (const [id, [face, under, over]] of Object.entries(faces)) {
      const hex = this.hexes.get(id);
      if (hex?.wanted !== face) continue; // the board has changed again since
      [hex.shown, hex.under.innerHTML, hex.over.innerHTML] = [face, under, over];
    }
  }

  setOut(hexes, corners, outline) {
    [this.outline, this.points, this.cursor] = [outline, corners?.join(" "), null];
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

  ring(ids) {
    const hexes = ids.map((id) => this.hexes.get(id)).filter(Boolean);
    byId("slips").replaceChildren(...hexes.map(({ transform }) => shape("polygon", { transform, points: this.points })));
  }

  // Moves the cursor there, and if `close`, comes near enough for a finger.
  point(id, close = false) {
    const hex = (this.cursor = this.hexes.get(id));
    byId("cursor").setAttribute("points", this.points);
    byId("cursor").setAttribute("transform", hex.transform);
    const { width, height } = this.svg.getBoundingClientRect();
    const widest = (width * HEX_WIDTH) / FINGER;
    const tooFar = close && this.view.width > widest;
    if (tooFar) this.view.width = widest;
    const [across, down] = [this.view.width / 2 - 50, (this.view.width * height) / width / 2 - 50];
    if (tooFar || Math.abs(hex.x - this.view.x) > across || Math.abs(hex.y - this.view.y) > down) {
      Object.assign(this.view, { x: hex.x, y: hex.y });
    }
    this.look();
  }

  showAll() {
    if (!this.hexes.size) return;
    const [xs, ys] = ["x", "y"].map((axis) => [...this.hexes.values()].map((hex) => hex[axis]));
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { width, height } = this.svg.getBoundingClientRect();
    this.whole = Math.max(right - left + 2 * MARGIN, ((bottom - top + 2 * MARGIN) * width) / (height || 1));
    this.view = { x: (left + right) / 2, y: (top + bottom) / 2, width: this.whole };
    this.look();
  }

  look() {
    const { width, height } = this.svg.getBoundingClientRect();
    const { x, y, width: across } = this.view, down = (across * height) / (width || 1);
    this.svg.setAttribute("viewBox", `${x - across / 2} ${y - down / 2} ${across} ${down}`);
  }

  // About that point of the screen, which by default is the middle of the map.
  zoom(factor, clientX, clientY) {
    const box = this.svg.getBoundingClientRect(), before = this.view.width;
    this.view.width = Math.min(Math.max(before * factor, NARROWEST), 2 * (this.whole ?? before));
    const shift = (before - this.view.width) / box.width;
    if (clientX !== undefined) {
      this.view.x += (clientX - box.left - box.width / 2) * shift;
      this.view.y += (clientY - box.top - box.height / 2) * shift;
    }
    this.look();
  }

  press(event) {
    this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    this.tap = this.pointers.size === 1 ? { hex: event.target.dataset.hex, x: event.clientX, y: event.clientY } : null;
    this.svg.setPointerCapture(event.pointerId);
  }

  drag(event) {
    const last = this.pointers.get(event.pointerId), now = { x: event.clientX, y: event.clientY };
    const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
    if (!last || (this.tap && apart(this.tap, now) < TAP_SLACK)) return;
    const other = [...this.pointers.values()].find((pointer) => pointer !== last);
    const scale = this.view.width / this.svg.getBoundingClientRect().width / this.pointers.size;
    this.tap = null;
    this.view.x -= (now.x - last.x) * scale;
    this.view.y -= (now.y - last.y) * scale;
    this.pointers.set(event.pointerId, now);
    if (other) this.zoom(apart(last, other) / (apart(now, other) || 1), (now.x + other.x) / 2, (now.y + other.y) / 2);
    else this.look();
  }

  release(event) {
    this.pointers.delete(event.pointerId);
    if (event.type === "pointerup" && this.tap?.hex) this.onPick(this.tap.hex, event.pointerType);
    this.tap = null;
  }

  key(event) {
    if (ARROWS[event.key] && this.hexes.size) this.point(this.next(...ARROWS[event.key]).id);
    else if ((event.key === "Enter" || event.key === " ") && this.cursor) this.onPick(this.cursor.id, "keyboard");
    else if (event.key === "+" || event.key === "=") this.zoom(0.7);
    else if (event.key === "-") this.zoom(1.4);
    else return;
    event.preventDefault();
  }

  // The nearest hex that way; with no cursor yet, the one nearest the middle.
  next(right, down) {
    const from = this.cursor ?? this.view;
    const cost = (hex) => {
      const [x, y] = [hex.x - from.x, hex.y - from.y];
      return !this.cursor || x * right + y * down > 1 ? Math.hypot(x, y) + Math.abs(x * down + y * right) / 4 : Infinity;
    };
    const best = [...this.hexes.values()].reduce((one, other) => (cost(other) < cost(one) ? other : one));
    return cost(best) < Infinity ? best : this.cursor;
  }
}
