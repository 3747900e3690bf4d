import entities from 'third-party-web/dist/entities-nostats.json' with { type: 'json' };
import { getDomain } from 'tldts';
import { isWithinDomain } from '../../bridge/protocol/hosts.ts';

const CATEGORIES = new Set(['ad', 'analytics', 'tag-manager']);
/** The list files these under "utility", beside services that take payments. */
const MONITORS = /^(Sentry|New Relic|Bugsnag|Rollbar|Raygun|TrackJS|LogRocket|Datadog)/i;

/** And these under "analytics" or "ad", though they also keep records, reviews or answers. */
const KEEPERS =
  /salesforce|qualtrics|survey|marketo|trustpilot|bazaarvoice|review|typeform|feefo|yotpo/i;

const trackers = entities.filter(
  ({ name, category }) => (CATEGORIES.has(category) || MONITORS.test(name)) && !KEEPERS.test(name),
);

function ownerOf(host: string): string | undefined {
  return trackers.find(({ domains }) =>
    domains.some((domain) =>
      domain.startsWith('*.') ? isWithinDomain(host, domain.slice(2)) : host === domain,
    ),
  )?.name;
}

/** On such a company's own site, its hosts carry the real work. */
export function isTelemetryHost(url: string, site: string): boolean {
  const [host = '', own = ''] = [url, site].map((each) => URL.parse(each)?.hostname);
  if ((getDomain(host) ?? host) === (getDomain(own) ?? own)) return false;
  const owner = ownerOf(host);
  return owner !== undefined && owner !== ownerOf(own);
}
