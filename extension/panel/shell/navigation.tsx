import {
  BookOpen,
  Globe,
  ListChecks,
  type LucideIcon,
  MessageSquare,
  Settings,
} from 'lucide-preact';
import type { JSX } from 'preact';
import { t } from '../parts/words.ts';

export type View = 'chat' | 'tasks' | 'recipes' | 'sites' | 'settings';

const ICONS: Record<View, LucideIcon> = {
  chat: MessageSquare,
  tasks: ListChecks,
  recipes: BookOpen,
  sites: Globe,
  settings: Settings,
};

interface NavigationProps {
  views: View[];
  shown: View;
  /** Those in which something is under way, or waits to be resumed. */
  busy: Partial<Record<View, boolean>>;
  onShow: (view: View) => void;
}

export function Navigation({ views, shown, busy, onShow }: NavigationProps): JSX.Element {
  const move = (event: KeyboardEvent): void => {
    const at = views.indexOf(shown);
    const places: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: (at + 1) % views.length,
      Home: 0,
      End: -1,
    };
    const next = views.at(places[event.key] ?? views.length);
    if (!next) return;
    onShow(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <div role="tablist" aria-label={t('views')} onKeyDown={move}>
      {views.map((view) => {
        const Icon = ICONS[view];
        return (
          <button
            key={view}
            id={`tab-${view}`}
            role="tab"
            class={busy[view] ? 'busy' : undefined}
            aria-selected={view === shown}
            aria-controls={`view-${view}`}
            tabIndex={view === shown ? 0 : -1}
            onClick={() => onShow(view)}
          >
            <Icon />
            {t(view)}
          </button>
        );
      })}
    </div>
  );
}
