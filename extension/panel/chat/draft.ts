import { useEffect, useRef, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { PageQuote } from '../../messages/panel.ts';
import { send, useTopic } from '../parts/worker-port.ts';
import { readSaved, save, type Saved } from './saved.ts';

export type Draft = Saved<'draft'>;

export interface DraftState {
  draft: Draft;
  /** A second Enter can come before the panel is drawn again, and must find what the first has left. */
  latest: () => Draft;
  edit: (change: Partial<Draft>) => void;
}

export function useDraft(): DraftState {
  const [draft, setDraft] = useState<Draft>(
    () => readSaved('draft')[0] ?? { chat: crypto.randomUUID(), text: '', withoutPage: false },
  );
  const latest = useRef(draft);
  // The panels of all windows show one draft, so that neither overwrites the other's.
  useEffect(() => {
    const follow = (): void => setDraft((latest.current = readSaved('draft')[0] ?? latest.current));
    addEventListener('storage', follow);
    return () => removeEventListener('storage', follow);
  }, []);
  return {
    draft,
    latest: () => latest.current,
    edit(change) {
      latest.current = { ...latest.current, ...change };
      setDraft(latest.current);
      save('draft', latest.current);
    },
  };
}

/** Told of each "Ask about this" in this panel's window. */
export function usePageQuote(listener: (quote: PageQuote) => void): void {
  const quote = useTopic('quote');
  useEffect(() => {
    if (!quote) return;
    void browser.windows.getCurrent().then(({ id, type }) => {
      // Where there is no side panel, the panel has a window of its own.
      if (type === 'normal' && (quote.windowId ?? id) !== id) return;
      listener(quote);
      send({ type: 'dropQuote' });
    });
  }, [quote?.id]);
}
