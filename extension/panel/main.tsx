import '../messages/zod-setup.ts';
import { render } from 'preact';
import { Panel } from './panel.tsx';
import { guardSecondClicks } from './second-clicks.ts';
import { t } from './words.ts';

document.documentElement.lang = t('language');
guardSecondClicks();
render(<Panel />, document.body);
