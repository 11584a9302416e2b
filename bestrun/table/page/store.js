// Keeps this page's copy of the table in step with the server. An older revision never replaces a newer one.

import { NoReply, SLOW_MS, get, post } from "./server.js";

const POLL_MS = 1000;

export class Store {
  state = { revision: -1 };
  chosen = sessionStorage.getItem("company"); // with none, the server says whose board it is
  isCutOff = false;
  queue = Promise.resolve();
  unconfirmed = new Map(); // the key of each change that has had no reply
  isFetchingGame = false;

  // `onState` hears of each state and the one before it. `onNews` and `onError` get what to tell the player.
  constructor({ onState, onNews, onError, onBack }) {
    Object.assign(this, { onState, onNews, onError, onBack });
  }

  get query() {
    return { company: this.state.company };
  }

  remember(company) {
    this.chosen = company;
    if (company) sessionStorage.setItem("company", company);
    else sessionStorage.removeItem("company");
  }

  choose(company) {
    this.remember(company);
    return this.load((query) => get("state", query)).catch((error) => this.fail(error));
  }

  // A reply for a company that is no longer the chosen one is asked for again.
  async load(request) {
    const company = this.chosen;
    const next = await request({ company });
    if (company !== this.chosen) await this.load((query) => get("state", query));
    else this.take(next);
    return next;
  }

  // For another moment or another game, the server says whose board to show.
  async loadAnew(request) {
    const next = await request({});
    this.remember(null);
    this.take(next);
    return next;
  }

  take(next) {
    const before = this.state;
    if (next.revision < before.revision) return;
    this.state = "title" in next ? next : { ...before, ...next };
    const followsGame = this.state.moment && !this.state.moment.isEdited && !this.chosen;
    if ("title" in next && !followsGame) this.remember(this.state.company);
    this.onState(this.state, before);
  }

  fail(error) {
    if (error instanceof NoReply) this.isCutOff = true;
    this.onError(error);
  }

  // Changes go one at a time. Until one is confirmed, the same tap again has its key, and so counts once.
  change(change) {
    const words = JSON.stringify(change);
    if (!this.unconfirmed.has(words)) this.unconfirmed.set(words, crypto.getRandomValues(new Uint32Array(2)).join());
    const request = { change, company: this.state.company, key: this.unconfirmed.get(words) };
    const send = async () => {
      const ask = (query) => post("change", query, request);
      const { news } = await (change.do === "go" || change.do === "title" ? this.loadAnew(ask) : this.load(ask));
      this.unconfirmed.delete(words);
      if (news) this.onNews(news);
    };
    this.queue = this.queue.then(send).catch((error) => this.fail(error));
    return this.queue;
  }

  save() {
    this.queue = this.queue.then(() => this.load(() => post("save", this.query, {}))).catch((error) => this.fail(error));
  }

  // `what` has a `link` to follow, or says whether to ask again `now`. The server keeps the rest to once a minute.
  async fetchGame(what) {
    if (this.isFetchingGame) return;
    this.isFetchingGame = true;
    const ask = (query) => post("live", query, what, SLOW_MS);
    await (what.link ? this.loadAnew(ask) : this.load(ask)).catch((error) => this.fail(error));
    this.isFetchingGame = false;
  }

  // This is how a change on another page arrives, and how this one recovers from a lost connection.
  async poll() {
    const wasCutOff = this.isCutOff;
    try {
      await this.load((query) => get("state", { ...query, since: wasCutOff ? null : this.state.revision }));
      if (wasCutOff) {
        this.isCutOff = false;
        this.unconfirmed.clear();
        this.onBack();
      }
      if (this.state.isDue && document.visibilityState === "visible") this.fetchGame({ now: false });
    } catch (error) {
      this.fail(error);
    }
    setTimeout(() => this.poll(), POLL_MS);
  }

  // Asks until the server has time for it. Gives nothing if the board or the company has changed meanwhile.
  async ask(path, query = {}) {
    const { revision, company } = this.state;
    const isCurrent = () => revision === this.state.revision && company === this.state.company;
    while (isCurrent()) {
      const answer = await get(path, { ...query, company }, SLOW_MS);
      if (answer.revision !== revision || !isCurrent()) break;
      if (!answer.busy) return answer;
    }
    return null;
  }
}
