import { z } from 'zod';
import { OPERATIONS } from '../../../bridge/protocol/operations.ts';
import { holdsMaskedUrl, WITHHELD } from '../../../bridge/protocol/secrets.ts';
import { parseAddress } from '../../../bridge/protocol/sites.ts';

export const address = OPERATIONS['tab.open'].args.shape.url.transform((text, context) => {
  const url = parseAddress(text);
  if (!url) context.addIssue('not a whole URL; write it like https://example.com/page');
  if (url?.username || url?.password) {
    context.addIssue(`it has a user name before "@", and the real host is ${url.host}`);
  }
  if (url && holdsMaskedUrl(url.href)) {
    context.addIssue(`its secret was masked as ${WITHHELD}; click the link by its ref instead`);
  }
  return url?.href ?? z.NEVER;
});
