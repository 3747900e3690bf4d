import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { Survey, SurveyArgs } from '../../../bridge/protocol/unattended-operations.ts';
import { type CallLimits, limitsOf, type Line } from '../../engine/browser-channel.ts';

export type Loaded = Partial<Survey> & { status: number };

const CLOSE_TIMEOUT_MS = 5000;

/** Reads pages one after another, in a tab of its own. */
export class Reader {
  readonly #line: Line;
  readonly #limits: CallLimits;

  constructor(line: Line, limits: CallLimits) {
    this.#line = line;
    this.#limits = limits;
  }

  async load(url: string, survey: SurveyArgs): Promise<Loaded> {
    const [line, limits] = [this.#line, this.#limits];
    try {
      const { observation } = await line.send('tab.open', { url }, limits);
      const { tab, httpStatus: status = 200, dialog } = observation;
      if (dialog) throw new BrowserError('DIALOG_OPEN', 'The page shows a dialog.');
      return status >= 400
        ? { status }
        : { ...(await line.send('page.survey', { ...survey, tab }, limits)), status };
    } catch (error) {
      const status = BrowserError.from(error).details.httpStatus;
      if (status) return { status };
      // A tab that is stuck would spoil every page after it.
      if (hasCode(error, 'DIALOG_OPEN', 'DEADLINE', 'TARGET_CLOSED')) await this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    if (this.#line.source.current) {
      await this.#line.send('tab.close', {}, limitsOf(CLOSE_TIMEOUT_MS)).catch(() => undefined);
    }
  }
}
