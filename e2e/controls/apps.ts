import { django } from './django.ts';
import { gitea } from './gitea.ts';
import { jupyter } from './jupyter.ts';

/** The rules were tuned on these. */
export const TUNING_APPS = { gitea, django, jupyter };
export const APPS = { ...TUNING_APPS };
