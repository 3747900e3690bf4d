import { CONSOLE_LEVELS, type MessageList } from '../../../bridge/protocol/inspection.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { grantedAmong, prepareToShow } from '../page/log-visibility.ts';
import type { ReadablePage } from '../page/page.ts';

const DEFAULT_LIMIT = 100;

export async function readConsole(
  args: OperationArgs<'page.console'>,
  page: ReadablePage,
): Promise<MessageList> {
  const { level = 'debug', text = '', onlyNew, limit = DEFAULT_LIMIT } = args;
  const { ring } = page.tab.recorder.console;
  const { secrets } = page.session;
  await prepareToShow(page, grantedAmong(page, ring.items));
  const least = CONSOLE_LEVELS.indexOf(level === 'warn' ? 'warning' : level);
  const matching = grantedAmong(page, ring.items)
    .filter(
      (message) => CONSOLE_LEVELS.indexOf(message.level) >= least && !(onlyNew && message.isRead),
    )
    // Masked first, or the filter could spell a secret out.
    .map((message) => ({ message, masked: secrets.mask(message.text) }))
    .filter(({ masked }) => masked.toLowerCase().includes(text.toLowerCase()));
  for (const { message } of matching) message.isRead = true;
  const messages = matching
    .slice(-limit)
    .map(({ message: { level: own, source, at }, masked }) => ({
      level: own,
      text: masked,
      source: source && secrets.mask(maskUrl(source)),
      at,
    }));
  const list = { messages, total: matching.length, dropped: ring.dropped };
  if (args.clear) ring.clear();
  return list;
}
