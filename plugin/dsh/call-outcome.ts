// DSH's page runs this too, so it imports no schema.
import { kindOfCode, type Outcome } from '../../bridge/protocol/outcome.ts';

const STOPPED = /^(interrupted|ABORTED)/;

/** For a call with no stored row. Undefined where its text does not tell how it went. */
export function outcomeInText(text: string, isError = false, hostCode = ''): Outcome | undefined {
  const [line = ''] = text.split('\n');
  const [, code, detail = ''] = /^([A-Z_]+): (.*)/.exec(line) ?? [];
  if (code) {
    return { kind: line.includes('(outcome_unknown)') ? 'unknown' : kindOfCode(code), detail };
  }
  if (!isError) return undefined;
  if (STOPPED.test(hostCode)) return { kind: 'stopped', detail: '' };
  return { kind: /TIMEOUT|UNKNOWN/.test(hostCode) ? 'unknown' : 'failed', detail: line };
}
