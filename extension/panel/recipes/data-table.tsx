import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { printCsv } from '../../../bridge/protocol/csv.ts';
import { shorten, stripInvisible } from '../../../bridge/protocol/text.ts';
import type { OutputRow } from '../../messages/runs.ts';
import { saveFile } from '../parts/save-file.ts';
import { t } from '../parts/words.ts';

const MORE_ROWS = 100;
const MAX_CELL_CHARS = 200;

interface DataTableProps {
  name: string;
  rows: OutputRow[];
  firstCount?: number;
  /** All of its rows are saved, whatever shows. */
  canSave?: boolean;
  children?: ComponentChildren;
}

export function DataTable({
  name,
  rows,
  firstCount = 10,
  canSave = true,
  children,
}: DataTableProps): JSX.Element {
  const [count, setCount] = useState(firstCount);
  const shown = rows.slice(0, count);
  const columns = [...new Set(shown.flatMap((row) => Object.keys(row)))];
  return (
    <>
      <div class="table data" role="group" aria-label={name} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column}>{stripInvisible(column)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, at) => (
              <tr key={at}>
                {columns.map((column) => (
                  <td key={column} dir="auto">
                    {Object.hasOwn(row, column) &&
                      shorten(stripInvisible(row[column] ?? ''), MAX_CELL_CHARS)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="row wrapping">
        {rows.length > count && (
          <button type="button" class="link" onClick={() => setCount(count + MORE_ROWS)}>
            {t('showMoreRows', String(shown.length), String(rows.length))}
          </button>
        )}
        {canSave && (
          <button type="button" class="link" onClick={() => saveFile(name, 'csv', printCsv(rows))}>
            {t('saveCsv')}
          </button>
        )}
        {children}
      </div>
    </>
  );
}
