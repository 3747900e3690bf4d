import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { InputReceipt } from '../../messages/content.ts';

/** What content scripts have reported of the input that is under way, by its token. */
export class InputReceipts {
  readonly changes = new Changes();
  readonly #byToken = new Map<string, InputReceipt | undefined>();

  expect(token: string): void {
    this.#byToken.set(token, undefined);
  }

  /** One that nobody expects is dropped. */
  add(receipt: InputReceipt): void {
    const { token } = receipt;
    if (!this.#byToken.has(token)) return;
    this.#byToken.set(token, { ...this.get(token), ...receipt });
    this.changes.notify();
  }

  get(token: string): InputReceipt | undefined {
    return this.#byToken.get(token);
  }

  remove(token: string): void {
    this.#byToken.delete(token);
  }
}
