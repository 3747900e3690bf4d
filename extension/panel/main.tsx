import '../messages/zod-setup.ts';
import { render } from 'preact';
import { catchLostFocus } from './parts/lost-focus.ts';
import { guardSecondClicks } from './parts/second-clicks.ts';
import { t } from './parts/words.ts';
import { Panel } from './shell/panel.tsx';

document.documentElement.lang = t('language');
guardSecondClicks();
catchLostFocus();
render(<Panel />, document.body);
