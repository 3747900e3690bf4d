import { django } from '../recordings/django.ts';
import { gitea } from '../recordings/gitea.ts';
import { testJobs } from '../recordings/replay.ts';
import { jupyter, mediawiki, nodeRed } from '../recordings/tools.ts';
import { widgets } from '../recordings/widgets.ts';

testJobs({ gitea, django, mediawiki, jupyter, nodeRed, widgets });
