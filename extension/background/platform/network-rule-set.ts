import pLimit from 'p-limit';
import browser from 'webextension-polyfill';

export type NetworkRule = Omit<browser.DeclarativeNetRequest.Rule, 'id'>;

/** The extension's session rules in `declarativeNetRequest`. */
export class NetworkRuleSet {
  readonly #inTurn = pLimit(1);
  #applied: string | undefined;

  /** The rules are worked out when their turn comes, so the last update always has the newest. */
  replace(wantedRules: () => Promise<NetworkRule[]>): Promise<void> {
    return this.#inTurn(async () => {
      const addRules = (await wantedRules()).map((rule, index) => ({ ...rule, id: index + 1 }));
      const wanted = JSON.stringify(addRules);
      if (wanted === this.#applied) return;
      const removeRuleIds = (await browser.declarativeNetRequest.getSessionRules()).map(
        ({ id }) => id,
      );
      await browser.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
      this.#applied = wanted;
    });
  }
}
