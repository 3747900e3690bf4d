import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { Survey, SurveyArgs } from '../../../bridge/protocol/unattended-operations.ts';
import { type BrowserChannel, type CallLimits, limitsOf } from '../../engine/browser-channel.ts';

export type Loaded = Partial<Survey> & { status: number };

const CLOSE_TIMEOUT_MS = 5000;

/** Reads pages one after another, in a tab of its own. */
export class Reader {
  readonly #channel: BrowserChannel;
  readonly #limits: CallLimits;

  constructor(channel: BrowserChannel, limits: CallLimits) {
    this.#channel = channel;
    this.#limits = limits;
  }

  async load(url: string, survey: SurveyArgs): Promise<Loaded> {
    const [channel, limits] = [this.#channel, this.#limits];
    try {
      const { observation } = await channel.send('tab.open', { url }, limits);
      const { tab, httpStatus: status = 200, dialog } = observation;
      if (dialog) throw new BrowserError('DIALOG_OPEN', 'The page shows a dialog.');
      return status >= 400
        ? { status }
        : { ...(await channel.send('page.survey', { ...survey, tab }, limits)), status };
    } catch (error) {
      const status = BrowserError.from(error).details.httpStatus;
      if (status) return { status };
      // A tab that is stuck would spoil every page after it.
      if (hasCode(error, 'DIALOG_OPEN', 'DEADLINE', 'TARGET_CLOSED')) await this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    if (this.#channel.source.current) {
      await this.#channel.send('tab.close', {}, limitsOf(CLOSE_TIMEOUT_MS)).catch(() => undefined);
    }
  }
}
