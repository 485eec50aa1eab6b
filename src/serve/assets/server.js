// @ts-check
// Asking the server.
/** @import { Answers } from "./answers.js" */

import { make, message } from "./page.js";

class Trouble extends Error {
  /** @param {{ message: string, faults: string[] }} answer */
  constructor(answer) {
    super(answer.message);
    this.faults = answer.faults;
  }
}

/**
 * @template {keyof Answers} Topic
 * @param {Topic} topic
 * @param {object} question
 * @returns {Promise<Answers[Topic]>}
 */
export async function ask(topic, question) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question), keepalive: topic === "stop" };
  const response = await fetch(`api/${topic}`, request).catch(() => {
    throw new Error("The workbench has stopped. Run `ludus serve` again; your game is kept in this page.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Trouble(answer);
  return answer;
}

/** @param {unknown} error */
export function troubleNotice(error) {
  const faults = error instanceof Trouble ? error.faults.map((fault) => make("pre", { tabindex: "0" }, fault)) : [];
  return make("div", { class: "notice" }, message(error instanceof Error ? error.message : String(error)), ...faults);
}
