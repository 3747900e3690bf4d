import { BrowserError, hasCode } from '../../bridge/protocol/errors.ts';
import type { Survey, SurveyArgs } from '../../bridge/protocol/unattended-operations.ts';
import type { CallLimits, Line } from '../engine/line.ts';

export type Loaded = Partial<Survey> & { status: number };

/** An error with no page of its own ends on Chrome's, and only the message tells its status. */
export function statusIn(error: unknown): number | undefined {
  const [, status] =
    (hasCode(error, 'NAVIGATION_FAILED') && /HTTP (\d{3})/.exec(error.message)) || [];
  return status ? Number(status) : undefined;
}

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
      const status = statusIn(error);
      if (status) return { status };
      // A tab that is stuck would spoil every page after it.
      if (hasCode(error, 'DIALOG_OPEN', 'DEADLINE', 'TARGET_CLOSED')) await this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    const limits = { signal: AbortSignal.timeout(5000), deadline: Date.now() + 5000 };
    if (this.#line.source.current) {
      await this.#line.send('tab.close', {}, limits).catch(() => undefined);
    }
  }
}
