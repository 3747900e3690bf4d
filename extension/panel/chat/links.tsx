import { BadgeCheck, CircleDashed, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { MAX_QUOTE_CHARS, type QuoteVerdict } from '../../../bridge/protocol/chat.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { t } from '../parts/words.ts';
import { ask } from './ask.ts';
import { useChat } from './conversation.ts';
import { withHighlight, withoutHighlight } from './quotes.ts';

const OUTSIDE = { target: '_blank', rel: 'noreferrer' };
const NO_GROUP = -1;

/** Its text can say anything, so its real host stands beside it. */
export function Link({ url, children }: { url: URL; children: ComponentChildren }): JSX.Element {
  return (
    <a href={url.href} title={url.href} {...OUTSIDE}>
      <span class="words">{children}</span> <span class="host">{url.host}</span>
    </a>
  );
}

/** Runs in the page. Chrome highlights a text in an open page only when the page itself asks. */
function highlight(url: string): boolean {
  const isThere = location.href.split('#')[0] === url.split('#')[0];
  if (isThere) location.replace(url);
  return isThere;
}

/** In the tab that shows that page already, where nothing is loaded again, or else in a new one. */
async function show(url: string): Promise<void> {
  const tabs = await browser.tabs.query({ currentWindow: true, discarded: false });
  const { id: tabId } =
    tabs
      .filter((tab) => withoutHighlight(tab.url ?? '') === withoutHighlight(url))
      // One in a group may be an agent's.
      .find(({ active, groupId = NO_GROUP }) => active || groupId === NO_GROUP) ?? {};
  if (tabId !== undefined) {
    await browser.tabs.update(tabId, { active: true });
    const injection = { target: { tabId }, func: highlight, args: [url] };
    // eslint-disable-next-line no-restricted-syntax -- It is the person's own click, and reads nothing.
    const [outcome] = await browser.scripting.executeScript(injection).catch(() => []);
    if (outcome?.result) return;
  }
  await browser.tabs.create({ url });
}

function useVerdict(url: string, quote: string): QuoteVerdict | undefined {
  const { host, chat, greeting } = useChat();
  const [known, setKnown] = useState<{ key: string; verdict: QuoteVerdict }>();
  const key = JSON.stringify([url, quote]);
  const verdict = known?.key === key ? known.verdict : undefined;
  useEffect(() => {
    if (verdict || !greeting || quote.length > MAX_QUOTE_CHARS) return;
    void ask(host, 'check', { chat, url, quote }).then(
      ({ result }) => result && setKnown({ key, verdict: result }),
    );
  }, [key, greeting]);
  return verdict;
}

export function Citation({
  url,
  quote,
  children,
}: {
  url: URL;
  quote: string;
  children: ComponentChildren;
}): JSX.Element {
  const checked = useVerdict(url.href, quote);
  const found = checked?.verdict === 'found' && siteOf(checked.url) ? checked : undefined;
  const verdict = checked?.verdict ?? 'unchecked';
  const href = withHighlight(found?.url ?? url.href, found?.lines ?? [quote]);
  const Icon = found ? BadgeCheck : checked ? TriangleAlert : CircleDashed;
  const open = (event: Event): void => {
    event.preventDefault();
    void show(href);
  };
  return (
    <a
      class={`citation ${verdict}`}
      href={href}
      title={t(`quote_${verdict}`)}
      onClick={open}
      {...OUTSIDE}
    >
      <span class="words">{children}</span>{' '}
      <span class="host">
        <Icon />
        {new URL(href).host}
      </span>
      <span class={checked && !found ? 'flag' : 'unseen'}> {t(`quote_${verdict}`)}</span>
    </a>
  );
}
