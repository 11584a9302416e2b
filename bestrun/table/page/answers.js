// Asks what the solver makes of the board, and shows it: the run, the warnings, the plans and the forecast.

import { button, byId, dot, element, fill, folded, heading, paragraph, row } from "./dom.js";

const NOTES_MS = 400, FADE_MS = 200;
const WORKING = "Working it out…";

export class Answers {
  doubts = 0;
  slips = 0;

  constructor(store, map, openHex) {
    Object.assign(this, { store, map, openHex });
  }

  async solve() {
    const { store } = this;
    this.setStale(true);
    clearTimeout(this.notesTimer);
    fill(byId("choices"));
    for (let effort = 0, more = true; more; effort += 1) {
      const run = await store.ask("run", { effort });
      if (!run) return;
      this.showRun(run);
      Object.assign(byId("summary").dataset, { company: store.state.company, revision: run.revision });
      // Notes cost many solves, so they wait for a pause in the tapping.
      if (effort === 0) this.notesTimer = setTimeout(() => this.findNotes().catch((error) => store.fail(error)), NOTES_MS);
      more = run.more;
    }
  }

  setStale(isStale) {
    for (const id of ["summary", "routes-list"]) byId(id).classList.toggle("stale", isStale);
    // The routes fade only after a moment, since the next run is usually there first, and a map is slow to paint.
    clearTimeout(this.fadeTimer);
    if (isStale) {
      this.fadeTimer = setTimeout(() => byId("routes").classList.add("stale"), FADE_MS);
      byId("verdict").textContent = WORKING;
    } else {
      byId("routes").classList.remove("stale");
    }
  }

  showRun({ earnings = "", total = "", overlay = "", routes = [], lines = [], doubts = [], verdict, error, more }) {
    const words = error ?? (more ? `${verdict} Still looking…` : verdict);
    const assume = (key, text) => button(`assume ${key}`, text, () => this.store.change({ do: "assume", key }));
    const doubt = ({ words: question, so, notSo }) =>
      row(paragraph(question, "note"), so && assume(so, "It is so"), assume(notSo, so ? "It is not" : "The board is right"));
    const route = ({ heading: name, color, stops }) =>
      element("p", {}, dot(color), " ", element("b", {}, name), element("br"), element("span", { className: "quiet" }, stops));
    this.setStale(false);
    byId("earnings").textContent = earnings;
    byId("verdict").textContent = words;
    byId("summary").dataset.total = total;
    byId("routes").innerHTML = overlay;
    fill(byId("routes-list"), doubts.map(doubt), routes.map(route), [...lines, words].map((line) => paragraph(line)));
    this.doubts = doubts.length;
    this.showAlarm();
  }

  showAlarm() {
    const count = this.doubts + this.slips;
    Object.assign(byId("alarm"), { hidden: count === 0, textContent: `⚠ ${count}`, ariaLabel: `Warnings: ${count}` });
  }

  async findNotes() {
    await this.map.drawn;
    const notes = await this.store.ask("notes");
    if (!notes) return;
    const { slips = [], choices = [] } = notes;
    const once = [...new Map(slips.map((slip) => [slip.words, slip])).values()];
    const note = ({ words, hex }, number) => row(
      paragraph(words, "note"),
      hex && button(`show ${number}`, hex, () => this.openHex(hex)),
      button(`dismiss ${number}`, "It is right", () => this.store.change({ do: "dismiss", words, hex })),
    );
    const rows = once.map(note);
    const faint = rows.filter((_, number) => once[number].is_faint);
    const choice = (run, number) => button(`choice ${number}`, run.words, () => this.showRun(run));
    fill(byId("notes"), rows.filter((each) => !faint.includes(each)));
    fill(
      byId("choices"),
      choices.length > 0 && [heading("Choices"), row(choices.map(choice))],
      faint.length > 0 && folded("Other loose track ends", faint),
    );
    this.map.ring(slips.filter((slip) => !slip.is_faint).map((slip) => slip.hex));
    this.slips = rows.length - faint.length;
    this.showAlarm();
  }

  async findPlans() {
    const { store } = this;
    const fresh = store.state.isInTurn && row(
      paragraph(`This is for what is left of ${store.state.company}'s turn.`, "quiet"),
      button("new turn", "Start a new turn", () => store.change({ do: "turn" })),
    );
    fill(byId("plans"), fresh, paragraph(WORKING, "stale"));
    const answer = await store.ask("plans");
    if (!answer) return;
    const { plans = [], notes = [answer.error], revision } = answer;
    const show = (chosen) => {
      const plan = (each, number) => {
        const made = button(`plan ${number}`, [element("b", {}, each.heading), `: ${each.words}`], () => show(each), each === chosen);
        const lay = () => store.change({ do: "plan", moves: each.moves, revision });
        return row(Object.assign(made, { className: "plan" }), each === chosen && button("carry out", "Lay it", lay));
      };
      fill(byId("plans"), fresh, plans.map(plan), notes.map((words) => paragraph(words, "quiet")));
      if (byId("plans").classList.contains("chosen")) this.map.preview(chosen);
    };
    show(plans[0]);
  }

  async findForecast() {
    fill(byId("forecast"), paragraph(WORKING, "stale"));
    const answer = await this.store.ask("forecast");
    if (!answer) return;
    const { rows = [], nextTrain, error } = answer;
    const line = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
    const company = ({ company: id, trains, now, later }) =>
      line("td", [button(`forecast ${id}`, id, () => this.store.choose(id), id === this.store.state.company), trains, now, later]);
    const headings = line("th", ["Company", "Trains", "Best run", nextTrain ? `After the next ${nextTrain}` : "After rust"]);
    fill(byId("forecast"), element("table", {}, headings, rows.map(company)), paragraph(error ?? "A run marked ? is not proven best.", "quiet"));
  }
}
