import type { HostAnswerMessage, Question } from './protocol/messages.ts';

/** Shows a question in the host's own prompt, until the signal aborts. */
export type Prompt = (text: string, signal: AbortSignal) => Promise<HostAnswerMessage['answer']>;

/** The cards of one call that also show in its host. The first answer withdraws the other. */
export class HostPrompts {
  readonly #prompt: Prompt | undefined;
  readonly #send: (answer: HostAnswerMessage) => void;
  #shown = new AbortController();

  constructor(prompt: Prompt | undefined, send: (answer: HostAnswerMessage) => void) {
    this.#prompt = prompt;
    this.#send = send;
  }

  /** A call waits on one card at a time, so any news ends the prompt before. */
  async show({ id, card, text }: Question): Promise<void> {
    this.withdraw();
    if (text === undefined || !this.#prompt) return;
    const { signal } = (this.#shown = new AbortController());
    const answer = await this.#prompt(text, signal).catch(() => 'unavailable' as const);
    if (!signal.aborted) this.#send({ type: 'answer', id, card, answer });
  }

  withdraw(): void {
    this.#shown.abort();
  }
}
