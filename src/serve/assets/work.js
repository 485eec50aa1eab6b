// @ts-check
// Questions that may take long: how far they have come, and a way to stop them.
/** @import { Answers } from "./answers.js" */

import { button, fill, make } from "./page.js";
import { ask } from "./server.js";

/** Milliseconds between looks at the work. */
const GLANCE = 400;

/** A part of the page that shows one piece of work at a time. */
export class Work {
  /** @type {number | undefined} */
  #number;
  #id;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
    addEventListener("pagehide", () => this.stop());
  }

  stop() {
    if (this.#number !== undefined) ask("stop", { work: this.#number }).catch(() => undefined);
    this.#end();
  }

  #end() {
    this.#number = undefined;
    fill(this.#id);
  }

  /**
   * Stops whatever was asked before.
   * @template {"play" | "compare"} Topic
   * @param {Topic} topic
   * @param {object} question
   * @param {() => void} abandon what the button does
   * @returns {Promise<Answers[Topic]>}
   */
  async ask(topic, question, abandon) {
    this.stop();
    const work = (this.#number = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER));
    const [words, bar] = [make("span"), make("progress")];
    const timer = setInterval(async () => {
      const extent = await ask("progress", { work }).catch(() => null);
      if (!extent?.of || work !== this.#number) return;
      words.textContent = `${extent.done} of ${extent.of} ${extent.unit} `;
      [bar.max, bar.value] = [extent.of, extent.done];
      if (!bar.isConnected) fill(this.#id, make("label", { class: "note" }, words, bar), button("Stop", abandon));
    }, GLANCE);
    return ask(topic, { ...question, work }).finally(() => {
      clearInterval(timer);
      if (work === this.#number) this.#end();
    });
  }
}
