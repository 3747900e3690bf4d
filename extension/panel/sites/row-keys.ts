import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const CONTROLS = 'button, input, select, summary';

/** Tab stops only in one row of the list, and the arrow keys go from row to row. */
export function useRowKeys(): RefObject<HTMLUListElement | null> {
  const list = useRef<HTMLUListElement>(null);
  const active = useRef<Element>(null);
  useLayoutEffect(() => {
    const rows = [...(list.current?.children ?? [])] as HTMLElement[];
    const activate = (row: Element | undefined): void => {
      active.current = row ?? null;
      for (const each of rows) {
        for (const stop of [each, ...each.querySelectorAll<HTMLElement>(CONTROLS)]) {
          stop.tabIndex = each === row ? 0 : -1;
        }
      }
    };
    activate(rows.find((row) => row === active.current) ?? rows[0]);

    const listening = new AbortController();
    const rowOf = ({ target }: Event): HTMLElement | undefined =>
      rows.find((row) => row.contains(target as Node));
    list.current?.addEventListener('focusin', (event) => activate(rowOf(event)), listening);
    list.current?.addEventListener(
      'keydown',
      (event) => {
        const at = rows.indexOf(rowOf(event) as HTMLElement);
        const places: Record<string, number> = {
          ArrowUp: at - 1,
          ArrowDown: at + 1,
          Home: 0,
          End: rows.length - 1,
        };
        const next = rows[places[event.key] ?? -1];
        if (!next || event.target instanceof HTMLSelectElement) return;
        event.preventDefault();
        next.focus();
      },
      listening,
    );
    return () => listening.abort();
  });
  return list;
}
