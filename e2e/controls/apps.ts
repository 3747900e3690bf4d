import { django } from './django.ts';
import { gitea } from './gitea.ts';
import { jupyter } from './jupyter.ts';
import { mediawiki } from './mediawiki.ts';
import { nodeRed } from './node-red.ts';

/** The rules were tuned on the first three. The others were labelled, and then tried, once the rules were fixed. */
export const APPS = { gitea, django, jupyter, mediawiki, 'node-red': nodeRed };
