import { render } from 'preact';
import type { Task } from '../../messages/tasks.ts';
import base from '../parts/base.css?inline';
import style from '../parts/receipt.css?inline';
import { Receipt } from '../parts/receipt.tsx';
import { saveFile } from '../parts/save-file.ts';
import { t } from '../parts/words.ts';

/** One file, which loads nothing and runs nothing. It is built as a document, so each text stays text. */
export function exportReceipts(tasks: Task[]): void {
  const page = document.implementation.createHTMLDocument();
  const time = new Intl.DateTimeFormat(t('language'), { dateStyle: 'long', timeStyle: 'long' });
  page.documentElement.lang = t('language');
  render(
    <>
      <meta charset="utf-8" />
      <meta
        http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src 'unsafe-inline'"
      />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{t('receipts')}</title>
      <style>{base + style}</style>
    </>,
    page.head,
  );
  render(
    <main class="exported">
      <h1>{t('receipts')}</h1>
      <p class="quiet">{t('explainReceipts')}</p>
      {tasks.map((task) => (
        <section key={task.id} class="box">
          <h2>{task.label}</h2>
          <p class="quiet">{time.format(task.startedAt)}</p>
          <Receipt task={task} isWhole />
        </section>
      ))}
    </main>,
    page.body,
  );
  saveFile(
    tasks.length > 1 ? 'agent-receipts' : 'agent-receipt',
    'html',
    `<!doctype html>\n${page.documentElement.outerHTML}`,
  );
}
