// The panel of one hex: its tiles, tokens and markers. The browser's Back closes it.

import { button, byId, choice, dot, element, fill, label, paragraph, row, strip } from "./dom.js";
import { address, get } from "./server.js";

const PAGE = 12; // so many tiles are in view without scrolling
const NEXT = "next";

export class HexPanel {
  section = byId("hex");
  opened = null;

  constructor(store, map) {
    Object.assign(this, { store, map });
    window.onpopstate = () => this.close();
  }

  async open(hex, by) {
    const opened = { hex, group: null, page: 0, turned: null };
    this.opened = opened;
    await this.refresh();
    if (this.opened !== opened || !opened.view) return;
    if (!history.state?.hasPanel) history.pushState({ hasPanel: true }, "");
    this.map.point(opened.view.hex, by === "touch");
    this.section.scrollTop = 0;
    if (by === "keyboard") (this.section.querySelector(".tiles button") ?? this.section.querySelector("button")).focus();
  }

  async refresh() {
    const { opened, store } = this;
    if (!opened) return;
    const asking = (opened.asking = get("hex", { hex: opened.hex, ...store.query }));
    try {
      const view = await asking;
      if (this.opened === opened && opened.asking === asking) this.update({ view });
    } catch (error) {
      this.close();
      store.fail(error);
    }
  }

  close() {
    if (this.section.contains(document.activeElement)) this.map.svg.focus({ preventScroll: true });
    this.opened = null;
    this.section.hidden = true;
  }

  update(parts) {
    const { view } = Object.assign(this.opened, parts);
    const { hex } = view;
    const { store } = this;
    const marker = ({ name, on, owner }) => {
      const words = owner ? `${name} marker of ${owner}` : `${name} marker`;
      return button(`marker ${name}`, words, () => store.change({ do: "marker", hex, marker: name, there: !on }), on);
    };
    fill(
      this.section,
      row(
        element("h2", {}, view.heading),
        view.isLaid && button("lift", "Take tile off", () => this.finish({ do: "lift", hex })),
        button("close", "Close", () => this.close()),
      ),
      this.tiles(),
      view.cities.flatMap((city, number) => this.city(city, number)),
      row(
        view.closed !== null && button("closed", "Pass closed", () => store.change({ do: "closed", hex, there: !view.closed }), view.closed),
        view.markers.map(marker),
        view.others.length > 0 && choice("Any other tile", view.others.map((name) => [name, name]), (tile) => this.turn(tile)),
      ),
    );
    this.section.hidden = false;
    this.section.dataset.hex = hex;
  }

  finish(change) {
    this.close();
    this.store.change(change);
  }

  async turn(tile) {
    const { opened, store } = this;
    const turned = await get("rotations", { hex: opened.hex, tile }).catch((error) => store.fail(error));
    if (turned && this.opened === opened) this.update({ turned, page: 0 });
    this.section.scrollTop = 0;
  }

  // The tiles that could be laid next come first. Each colour has all that could be there by now.
  tiles() {
    const { view, page, turned } = this.opened;
    const groups = [...new Set([...view.tiles.filter((tile) => tile.isNext).map(() => NEXT), ...view.tiles.map((tile) => tile.color)])];
    const group = turned ? null : (this.opened.group ?? groups[0]);
    const tiles = turned ?? view.tiles.filter((tile) => (group === NEXT ? tile.isNext : tile.color === group));
    const pages = Math.ceil(tiles.length / PAGE);
    if (turned?.length === 0) return [paragraph("At no rotation does it stay on the map.")];
    if (tiles.length === 0) return [];
    return [
      strip(
        groups.map((each) => button(`group ${each}`, each, () => this.update({ group: each, page: 0, turned: null }), each === group)),
        pages > 1 && button("more", `${page + 1}/${pages} ›`, () => this.update({ page: (page + 1) % pages })),
      ),
      element("div", { className: "tiles" }, tiles.slice(page * PAGE, (page + 1) * PAGE).map((tile) => this.tile(tile))),
    ];
  }

  tile({ tile, rotation }) {
    const { title, phase } = this.store.state;
    const { hex } = this.opened.view;
    const picture = element("img", { alt: "", src: address("tile.svg", { tile, rotation, title, phase }) });
    return button(`lay ${tile} ${rotation}`, [picture, `${tile} / ${rotation}`], () => this.finish({ do: "lay", hex, tile, rotation }));
  }

  city({ towards, holders, beside }, city) {
    const { store } = this;
    const { hex, cities } = this.opened.view;
    const { companies, company: chosen } = store.state;
    const inPlay = companies.filter((each) => each.isInPlay);
    this.opened.owners ??= new Set([...cities.flatMap((each) => each.holders), chosen, ...[...inPlay, ...companies].map(({ id }) => id), "neutral"]);
    const chip = (company) => {
      const there = holders.includes(company);
      const color = companies.find(({ id }) => id === company)?.color ?? "white";
      return button(`token ${city} ${company}`, [dot(color), company], () => store.change({ do: "token", hex, city, company, there: !there }), there);
    };
    const count = (number) =>
      button(`beside ${city} ${number}`, String(number), () => store.change({ do: "beside", hex, city, count: number }), number === beside);
    const which = cities.length > 1 ? `To ${towards.join(", ") || `no hex (city ${city})`}` : "Tokens";
    return [
      strip(label(which), [...this.opened.owners].map(chip)),
      beside !== null && holders.length > 0 && row(label("Beside the city, in no slot"), [...Array(holders.length + 1).keys()].map(count)),
    ];
  }
}
