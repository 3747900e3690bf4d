import type { JSX } from 'react';
import { NO_PROGRAM } from '../web-contract.ts';
import type { CallProps, Worded } from './host.ts';

export function SavedFile({
  t,
  path,
  phase,
  openFile,
}: Worded & CallProps & { path: string }): JSX.Element {
  const cut = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'));
  const canOpen = phase !== undefined || NO_PROGRAM.test(path);
  return (
    <p className="file">
      {t('saved')} <bdi title={path}>{path.slice(cut + 1)}</bdi>
      <button type="button" onClick={() => openFile(canOpen ? path : path.slice(0, cut + 1))}>
        {t(canOpen ? 'openFile' : 'openFolder')}
      </button>
    </p>
  );
}
