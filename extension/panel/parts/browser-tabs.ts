import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { isSameServer, levelByRules, rulesFor, siteOf } from '../../../bridge/protocol/sites.ts';
import type { PanelAccess, SessionSummary } from '../../messages/panel.ts';

/** The web page in front. */
export interface FrontTab {
  id: number;
  title: string;
  url: string;
  origin: string;
  isSensitive: boolean;
}

export interface KnownTabs {
  front?: FrontTab;
  byId: Map<number | undefined, browser.Tabs.Tab>;
  /** The one in front, if it is a web page that no session has. */
  shareable?: FrontTab;
  /** Why the one in front cannot be shared, if it is a web page. */
  obstacle?: 'blockedTab' | 'hostTab';
}

export const TabsContext = createContext<KnownTabs>({ byId: new Map() });

export const useKnownTabs = (): KnownTabs => useContext(TabsContext);

/** Titles are read here, in the person's own panel, and never pass through the worker. */
export function useBrowserTabs(
  sessions: SessionSummary[],
  { rules, ownOrigins }: PanelAccess,
): KnownTabs {
  const [found, setFound] = useState<[browser.Tabs.Tab[], browser.Tabs.Tab[]]>([[], []]);
  useEffect(() => {
    const refresh = (): void => {
      const queries = [
        browser.tabs.query({}),
        browser.tabs.query({ active: true, currentWindow: true }),
      ] as const;
      void Promise.all(queries).then(setFound);
    };
    const events = [browser.tabs.onActivated, browser.tabs.onUpdated];
    for (const event of events) event.addListener(refresh);
    refresh();
    return () => events.forEach((event) => event.removeListener(refresh));
  }, []);

  const [all, [{ id, url = '', title = '' } = {} as browser.Tabs.Tab]] = found;
  const origin = siteOf(url);
  const isBlocked = origin !== undefined && levelByRules(rules, origin) === 'blocked';
  const isHost = origin !== undefined && ownOrigins.some((own) => isSameServer(own, origin));
  const isLeft = sessions.some(({ leftTabs }) => leftTabs.some((each) => each === id));
  const isTaken = !isLeft && sessions.some(({ tabs }) => tabs.some((tab) => tab.id === id));
  const isSensitive =
    origin !== undefined && rulesFor(rules, origin).some(({ sensitive }) => sensitive);
  const front = id !== undefined && origin ? { id, title, url, origin, isSensitive } : undefined;
  return {
    front,
    byId: new Map(all.map((tab) => [tab.id, tab])),
    obstacle: isHost ? 'hostTab' : isBlocked ? 'blockedTab' : undefined,
    shareable: isBlocked || isHost || isTaken ? undefined : front,
  };
}
