/** Stands wherever a secret has been taken out. */
export const WITHHELD = '***';

const SECRET_PARAMETER =
  /([?&#;](?:pin|pass|passcode|code|[^=&#?;]*(?:token|secret|passw(?:or)?d|pwd|api[-_]?key|signature|session_?id|otp|cvv|cvc|card_?number)[^=&#?;]*)=)[^&#]+/gi;

/** Hides the parts of a URL that are credentials. */
export function maskUrl(url: string): string {
  return url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1').replace(SECRET_PARAMETER, `$1${WITHHELD}`);
}
