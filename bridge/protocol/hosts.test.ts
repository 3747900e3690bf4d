import { expect, test } from 'vitest';
import { isInDomains, isLinkLocal, isLoopback, isPrivateHost, isRecipeSite } from './hosts.ts';

const hostsIn = (text) => text.split(' ').map((host) => new URL(`http://${host}`).hostname);
const LOOPBACK = hostsIn(
  '127.0.0.1 127.9 0x7f.1 0.0.0.0 [::1] [::] [::ffff:127.0.0.1] localhost localhost. app.localhost',
);
const LINK_LOCAL = hostsIn(
  '169.254.1.1 [fe80::1] [::ffff:169.254.1.1] [fd00:ec2::1] metadata.google.internal',
);
const OTHER_PRIVATE = hostsIn(
  '10.0.0.1 172.16.0.1 172.31.9.9 192.168.1.1 100.64.0.1 [fd12::1] [::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::a00:1] [::ffff:0:a00:1] [ff02::1] router nas.local nas.lan.',
);
const PUBLIC = hostsIn(
  'example.com 8.8.8.8 172.32.0.1 100.128.0.1 [2606:4700::1] 10.example.com notlocalhost.com',
);
const ALL = [...LOOPBACK, ...LINK_LOCAL, ...OTHER_PRIVATE, ...PUBLIC];

test('each host is judged by its range, however it is spelt', () => {
  expect(ALL.filter(isLoopback)).toEqual(LOOPBACK);
  expect(ALL.filter(isLinkLocal)).toEqual(LINK_LOCAL);
  expect(ALL.filter((host) => !isPrivateHost(host))).toEqual(PUBLIC);
});

test.each([
  ['https://example.com/', true, true],
  ['https://a.example.com./', true, true],
  ['https://example.com:8443/', true, false],
  ['https://notexample.com/', false, false],
  ['https://example.com.evil.test/', false, false],
  ['no address', false, false],
])('%s is in example.com: %s, and on its port: %s', (address, isIn, isOnPort) => {
  expect([isInDomains(['example.com'], address), isRecipeSite(['example.com'], address)]).toEqual([
    isIn,
    isOnPort,
  ]);
});
