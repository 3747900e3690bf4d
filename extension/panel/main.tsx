import '../messages/zod-setup.ts';
import { render } from 'preact';
import { Panel } from './panel.tsx';
import { guardSecondClicks } from './second-clicks.ts';
import { t } from './words.ts';
import { watchState } from './worker-port.ts';

document.documentElement.lang = t('language');
guardSecondClicks();
watchState((state) => render(<Panel state={state} />, document.body));
