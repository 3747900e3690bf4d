import '../messages/zod-setup.ts';
import { render } from 'preact';
import { guardSecondClicks } from './parts/second-clicks.ts';
import { t } from './parts/words.ts';
import { Panel } from './shell/panel.tsx';

document.documentElement.lang = t('language');
guardSecondClicks();
render(<Panel />, document.body);
