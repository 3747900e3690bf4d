import browser from 'webextension-polyfill';
import type messages from '../public/_locales/en/messages.json';

export type Word = keyof typeof messages;

export function t(word: Word, ...substitutions: string[]): string {
  return browser.i18n.getMessage(word, substitutions);
}
