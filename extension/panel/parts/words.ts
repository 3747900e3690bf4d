import browser from 'webextension-polyfill';
import type { Mode, SiteMode } from '../../../bridge/protocol/access.ts';
import type { Label } from '../../../bridge/protocol/steps.ts';
import type messages from '../../public/_locales/en/messages.json';

export type Word = keyof typeof messages;

export function t(word: Word, ...substitutions: string[]): string {
  return browser.i18n.getMessage(word, substitutions);
}

export const isChinese = (): boolean => t('language').startsWith('zh');

/** For a word that the worker or a host has in both languages. */
export const pick = (label: Label): string => label[isChinese() ? 'zh' : 'en'];

/** Empty where there is no such word, as for a name that comes from a page or from stored data. */
export function lookUp(word: string): string {
  return /^\w+$/.test(word) ? t(word as Word) : '';
}

export function wordTime(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  const dateStyle = isToday ? undefined : 'medium';
  return new Intl.DateTimeFormat(t('language'), { dateStyle, timeStyle: 'short' }).format(at);
}

/** A site or an address, without the scheme that nearly all of them have. */
export const plainAddress = (address: string): string => address.replace(/^https:\/\//, '');

export const wordRole = (role: string): string => lookUp(`role_${role}`) || t('role_other');

export const MODE_NAMES: Record<Mode | SiteMode, Word> = {
  'read-only': 'modeReadOnly',
  'confirm-all': 'modeConfirmAll',
  standard: 'modeStandard',
  relaxed: 'modeRelaxed',
  autonomous: 'modeAutonomous',
  'never-confirm': 'modeNeverConfirm',
  unrestricted: 'modeUnrestricted',
};
