const ROLES = ['button', 'link', 'searchbox', 'textbox'];
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];

/** What a model would know at some point of a job: its task, and the answers so far. */
export class Knowledge {
  answers = [];
  #task;
  #refIn;

  constructor(task, refIn) {
    this.#task = task;
    this.#refIn = refIn;
  }

  #isGiven(text) {
    return this.#task.includes(`"${text}"`);
  }

  /** The step with its ref from the newest answer that has one. With no ref, it goes by a locator. */
  target(step) {
    const { role, name, value } = step;
    if (value !== undefined && !this.#isGiven(value)) {
      throw new Error(`The task does not give "${value}".`);
    }
    const refs = this.answers.map((answer) => this.#refIn(answer, role, name));
    const ref = refs.findLast(Boolean);
    if (ref || this.#isGiven(name) || this.answers.some((answer) => answer.includes(name))) {
      return { ...step, ref };
    }
    throw new Error(`No answer has shown ${role} "${name}". The last was:\n${this.answers.at(-1)}`);
  }

  /** A page that has not been seen can only be searched for roles, and for words of the task. */
  checkLook({ pattern = '', word = '', result = '' }) {
    const known = [...ROLES, ...wordsOf(this.#task)];
    const unknown = wordsOf(`${pattern} ${word} ${result}`).find((each) => !known.includes(each));
    if (unknown) throw new Error(`The task does not have the word "${unknown}".`);
  }

  /** A field that still holds the text is no result, nor is a search's repeating of it. */
  lastAnswerShows(text) {
    const lines = this.answers.at(-1).split('\n');
    return lines.some(
      (line) => line.includes(text) && !/textbox|match(es)? (found )?for/.test(line),
    );
  }
}
