import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:https';

/** One value in DER, of less than 64 KiB. */
function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = body;
  const size =
    length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const sequence = (...parts) => der(0x30, ...parts);

/** Node can read a certificate, and cannot make one. */
function selfSigned() {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const ecdsaWithSha256 = sequence(der(6, Buffer.from('2a8648ce3d040302', 'hex')));
  const name = sequence(der(0x31, sequence(der(6, [0x55, 4, 3]), der(0x0c, 'Nobody'))));
  const content = sequence(
    der(0xa0, der(2, [2])),
    der(2, [1]),
    ecdsaWithSha256,
    name,
    sequence(der(0x17, '200101000000Z'), der(0x17, '490101000000Z')),
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
  );
  const signature = der(3, [0], sign('sha256', content, privateKey));
  return {
    cert: new X509Certificate(sequence(content, ecdsaWithSha256, signature)).toString(),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
  };
}

/** A site on loopback whose certificate Chrome warns of. */
export async function serveUntrustedSite(scope) {
  const requests = [];
  const server = createServer(selfSigned(), ({ url }, response) => {
    requests.push(url);
    response.end('Past the warning');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scope.defer(() => void server.close().closeAllConnections());
  return { origin: `https://a.test:${server.address().port}`, requests };
}
