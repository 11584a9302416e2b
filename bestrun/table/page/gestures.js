// Reads pointers and keys on the map: picking a hex, panning, zooming, drawing a line and dropping a token.

import { byId } from "./dom.js";
import { apart, nearest } from "./map.js";

const TAP_SLACK = 8; // pixels
const CORE = 44; // a line has come to a hex once it is this near the centre, so that cutting a corner adds none
const STRIDE = 15; // a quick stroke is looked at this often, in the map's units
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

export class Gestures {
  pointers = new Map();
  isDrawing = false;
  tap = null;
  line = null;

  constructor(map, { onPick, onLine }) {
    Object.assign(this, { map, onPick, onLine });
    const { svg } = map;
    svg.onpointerdown = (event) => this.press(event);
    svg.onpointermove = (event) => this.drag(event);
    svg.onpointerup = svg.onpointercancel = (event) => this.release(event);
    svg.onkeydown = (event) => this.key(event);
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      map.zoom(Math.exp(event.deltaY / 500), pointOf(event));
    }, { passive: false });
    byId("draw").onclick = () => {
      this.isDrawing = !this.isDrawing;
      byId("draw").setAttribute("aria-pressed", this.isDrawing);
    };
  }

  press(event) {
    this.pointers.set(event.pointerId, pointOf(event));
    const hex = this.pointers.size === 1 && this.map.hexes.get(event.target.dataset.hex);
    this.tap = hex ? { hex, ...pointOf(event) } : null;
    this.showLine(hex && (this.isDrawing || event.shiftKey) ? [hex] : null);
    this.map.svg.setPointerCapture(event.pointerId);
  }

  drag(event) {
    const last = this.pointers.get(event.pointerId);
    const now = pointOf(event);
    if (!last || (this.tap && apart(this.tap, now) < TAP_SLACK)) return;
    const other = [...this.pointers.values()].find((pointer) => pointer !== last);
    const { map } = this;
    this.tap = null;
    this.pointers.set(event.pointerId, now);
    if (other) map.zoom(apart(last, other) / (apart(now, other) || 1), other);
    if (this.line) this.extend(map.onMap(last), map.onMap(now));
    else map.pan(map.onMap(last), map.onMap(other ? { x: (last.x + now.x) / 2, y: (last.y + now.y) / 2 } : now));
  }

  extend(from, to) {
    const hexes = [...this.map.hexes.values()];
    const strides = Math.ceil(apart(from, to) / STRIDE);
    for (let stride = 1; stride <= strides; stride += 1) {
      const at = { x: from.x + ((to.x - from.x) * stride) / strides, y: from.y + ((to.y - from.y) * stride) / strides };
      const hex = nearest(hexes, at);
      if (hex !== this.line.at(-1) && apart(hex, at) < CORE) this.showLine([...this.line, hex]);
    }
  }

  showLine(line) {
    this.line = line;
    byId("line").setAttribute("points", (line ?? []).map(({ x, y }) => `${x},${y}`).join(" "));
  }

  release(event) {
    const { tap, line } = this;
    this.pointers.delete(event.pointerId);
    this.tap = null;
    this.showLine(null);
    if (event.type !== "pointerup") return;
    if (tap) this.onPick(tap.hex.id, event.pointerType);
    else if (line?.length > 1) this.onLine(line.map((hex) => hex.id));
  }

  key(event) {
    const { map } = this;
    if (ARROWS[event.key] && map.hexes.size) map.point(this.next(...ARROWS[event.key]).id);
    else if ((event.key === "Enter" || event.key === " ") && map.cursor) this.onPick(map.cursor.id, "keyboard");
    else if (event.key === "+" || event.key === "=") map.zoom(0.7);
    else if (event.key === "-") map.zoom(1.4);
    else return;
    event.preventDefault();
  }

  // Gives the nearest hex that way, or with no cursor yet the one nearest the middle.
  next(right, down) {
    const { cursor, view } = this.map;
    const hexes = [...this.map.hexes.values()];
    if (!cursor) return nearest(hexes, view);
    const ahead = hexes.filter(({ x, y }) => (x - cursor.x) * right + (y - cursor.y) * down > 1);
    return ahead.length ? nearest(ahead, { x: cursor.x + 60 * right, y: cursor.y + 60 * down }) : cursor;
  }
}

// Lets a company's button be dragged from the tray to a city. `onDrop` gets the company, the hex and the city.
export function dragTokens(tray, map, onDrop) {
  const held = byId("held");
  let start = null;
  tray.onpointerdown = (event) => {
    const company = event.target.closest("[data-company]")?.dataset.company;
    start = company && { company, ...pointOf(event) };
  };
  document.addEventListener("pointermove", (event) => {
    if (!start || apart(start, pointOf(event)) < TAP_SLACK) return;
    Object.assign(held, { hidden: false, textContent: start.company });
    Object.assign(held.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  });
  const end = (event) => {
    const hex = start && map.hexes.get(document.elementFromPoint(event.clientX, event.clientY)?.dataset.hex);
    if (event.type === "pointerup" && hex?.cities.length) {
      const { x, y } = map.onMap(pointOf(event));
      onDrop(start.company, hex.id, hex.cities.indexOf(nearest(hex.cities, { x: x - hex.x, y: y - hex.y })));
    }
    start = null;
    held.hidden = true;
  };
  document.addEventListener("pointerup", end);
  document.addEventListener("pointercancel", end);
}
