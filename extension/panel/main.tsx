import '../messages/zod-setup.ts';
import { render } from 'preact';
import { Panel } from './panel.tsx';
import { t } from './words.ts';
import { watchState } from './worker-port.ts';

document.documentElement.lang = t('language');
watchState((state) => render(<Panel state={state} />, document.body));
