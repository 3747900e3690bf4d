import browser from 'webextension-polyfill';
import messenger from '../../messenger/index.ts?iife';
import wrappers from '../../wrappers/index.ts?iife';

/** The two scripts that hold a page's changes. */
export class PageScripts {
  readonly files = { messenger, wrappers };
  #source: Promise<string> | undefined;

  /** For the debugger, which alone can run them before a page's own scripts in one tab. */
  wrappersSource(): Promise<string> {
    return (this.#source ??= fetch(browser.runtime.getURL(wrappers)).then((file) => file.text()));
  }
}
