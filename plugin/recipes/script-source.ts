import { Script } from 'node:vm';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';
import { asExpression } from '../../bridge/protocol/scripts.ts';

const CAPABILITIES: Record<string, RegExp> = {
  network: /\b(fetch|XMLHttpRequest|WebSocket|sendBeacon|EventSource)\b/,
  storage: /\b(localStorage|sessionStorage|indexedDB)\b/,
  cookies: /\b(cookie|cookieStore)\b/,
  navigation: /\blocation(\.href)?\s*=[^=]|\blocation\.(assign|replace)\b|\bwindow\.open\b/,
  input: /\.(click|submit|requestSubmit|dispatchEvent)\(/,
  'dynamic-code': /\b(eval|Function|import)\s*\(/,
};

/** It is compiled, and never run here. */
export function syntaxErrorIn(body: string): string | undefined {
  try {
    new Script(`(async function () {{${body}\n}})`);
    return undefined;
  } catch (error) {
    return `SyntaxError: ${messageOf(error)}`;
  }
}

export function readSource(written: string): { source: string; form: 'expression' | 'body' } {
  if (!syntaxErrorIn(`return (${asExpression(written)}\n);`)) {
    return { source: written, form: 'expression' };
  }
  const error = syntaxErrorIn(written);
  if (error) throw new BrowserError('INVALID_ARGS', `The script has a ${error}. It did not run.`);
  return { source: written, form: 'body' };
}

/** By its words alone. They describe a script, and do not confine it. */
export function capabilitiesOf(source: string): string[] {
  return Object.keys(CAPABILITIES).filter((name) => CAPABILITIES[name]?.test(source));
}
