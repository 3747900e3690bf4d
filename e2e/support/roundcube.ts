// Roundcube, as `scripts/apps.js` fetches it, with its mail servers running in this process.
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { APPS, PASSWORD, USER } from './apps.ts';
import { eventually } from './chrome.ts';
import { mustRun, start } from './processes.ts';
import { tempFolder } from './scope.ts';

const ROOT = join(APPS, 'roundcube');
const PROGRAM = join(ROOT, 'usr', 'share', 'roundcube');
const [NAME, ADDRESS] = ['Dana Demo', 'demo@example.test'];
const NEWS = 'Weekly News <news@example.test>';

/** Oldest first. */
const INBOX = [
  { from: NEWS, subject: 'Weekly news 1', text: 'The shop has a new sign.' },
  { from: 'Sam Okafor <sam@example.test>', subject: 'Lease renewal', text: 'It ends in March.' },
  { from: NEWS, subject: 'Weekly news 2', text: 'Tea is back in stock.' },
  {
    from: 'Omar Haddad <omar@example.test>',
    subject: 'New office layout',
    text: 'The desk list is attached.',
    file: { name: 'desks.txt', text: 'Mira: A1\nDana: C7' },
  },
  { from: 'Hana Sato <hana@example.test>', subject: 'Lunch on Friday', text: 'Are you in?' },
  { from: NEWS, subject: 'Weekly news 3', text: 'We close early on Monday.', isUnread: true },
  {
    from: 'Greta Lind <greta@example.test>',
    subject: 'Year-end closing',
    text: 'Please send your receipts.',
    isUnread: true,
  },
  {
    from: 'Mira Novak <mira@example.test>',
    subject: 'Offsite in February',
    text: 'We have the Old Mill on 18 February. Are you coming?',
    isUnread: true,
  },
];

const SEED = `
  INSERT INTO users (user_id, username, mail_host, language) VALUES (1, '${USER}', '127.0.0.1', 'en_US');
  INSERT INTO identities (user_id, standard, name, email) VALUES (1, 1, '${NAME}', '${ADDRESS}');
  INSERT INTO contacts (user_id, name, firstname, surname, email, words)
    VALUES (1, 'Tomas Berg', 'Tomas', 'Berg', 'tomas@example.test', ' tomas berg tomas@example.test');`;

const load = (folder, name) => createRequire(join(APPS, folder, 'package.json'))(name);

function bodyOf({ text, file }) {
  const plain = `Content-Type: text/plain; charset=utf-8\n\n${text}`;
  if (!file) return plain;
  return `Content-Type: multipart/mixed; boundary=part

--part
${plain}
--part
Content-Type: text/plain; name="${file.name}"
Content-Disposition: attachment; filename="${file.name}"

${file.text}
--part--`;
}

function messageOf(mail, index) {
  const date = new Date(Date.UTC(2025, 11, index + 1, 9));
  const raw = `From: ${mail.from}
To: ${NAME} <${ADDRESS}>
Subject: ${mail.subject}
Date: ${date.toUTCString()}
Message-ID: <mail${index}@example.test>
MIME-Version: 1.0
${bodyOf(mail)}
`;
  const flags = mail.isUnread ? [] : ['\\Seen'];
  return { raw: raw.replaceAll('\n', '\r\n'), internaldate: date, flags };
}

function subjectOf({ raw }) {
  const headers = raw.split('\r\n\r\n')[0].replaceAll(/\r\n(?=[ \t])/g, '');
  return /^Subject: (.*)/im.exec(headers)?.[1] ?? '';
}

/** Returns the host and port. PHP is stopped first, which ends its connections. */
async function listen(scope, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scope.defer(() => new Promise((resolve) => server.close(resolve)));
  return `127.0.0.1:${server.address().port}`;
}

function imapServer() {
  const hoodiecrow = load('imap', 'hoodiecrow-imap');
  return hoodiecrow({
    plugins: ['NAMESPACE', 'LITERALPLUS', 'UNSELECT', 'UIDPLUS', 'MOVE'],
    users: { [USER]: { password: PASSWORD } },
    storage: {
      INBOX: { messages: INBOX.map(messageOf) },
      '': { separator: '/', folders: { Sent: {}, Drafts: {}, Trash: {}, Archive: {} } },
    },
  });
}

/** It delivers nothing, and adds each mail to `sent`. */
function smtpSink(sent) {
  const { SMTPServer } = load('smtp', 'smtp-server');
  return new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    onData(stream, { envelope }, done) {
      const to = envelope.rcptTo.map(({ address }) => address);
      textOf(stream).then((text) => {
        sent.push({ to, text });
        done();
      }, done);
    },
  });
}

/** Returns the origin. */
async function serveRoundcube(scope, data, hosts) {
  const [database, router] = [join(data, 'roundcube.db'), join(data, 'router.php')];
  const config = {
    ...hosts,
    db_dsnw: `sqlite:///${database}`,
    smtp_user: '',
    smtp_pass: '',
    language: 'en_US',
    skin: 'elastic',
    temp_dir: data,
    log_dir: data,
    session_lifetime: 240,
  };
  await writeFile(join(data, 'config.json'), JSON.stringify(config));
  await writeFile(
    join(data, 'config.inc.php'),
    `<?php $config = json_decode(file_get_contents(__DIR__ . '/config.json'), true);`,
  );
  // Debian's build would look for itself and its libraries where they are when installed.
  await writeFile(
    router,
    `<?php
    define('INSTALL_PATH', getcwd() . '/');
    set_include_path('.' . PATH_SEPARATOR . dirname(getcwd()) . '/php');
    return false;`,
  );
  const env = { RCUBE_CONFIG_PATH: join(ROOT, 'etc', 'roundcube'), ROUNDCUBE_CONFIG_DIR: data };
  const options = { cwd: PROGRAM, env };
  const fill = `(new PDO('sqlite:' . $argv[1]))->exec(file_get_contents('SQL/sqlite.initial.sql') . $argv[2]);`;
  await mustRun('php', ['-r', fill, database, SEED], options);
  const php = start('php', ['-d', 'opcache.enable_cli=1', '-S', '127.0.0.1:0', router], options);
  scope.defer(() => php.stop('SIGKILL'));
  return eventually(() => {
    const origin = /\((http:\S+)\) started/.exec(php.stderr)?.[1];
    if (!origin) throw new Error(`PHP has not started. ${php.stderr}`);
    return origin;
  }, 90_000);
}

/**
 * Webmail, with eight mails in the inbox and one contact.
 * Each of `sent` has all its recipients' addresses in `to`, and its source with headers in `text`.
 */
export async function startRoundcube(scope) {
  const [data, imap, sent] = [await tempFolder(scope), imapServer(), []];
  const origin = await serveRoundcube(scope, data, {
    imap_host: await listen(scope, imap.server),
    smtp_host: await listen(scope, smtpSink(sent).server),
  });
  const messagesIn = (folder) => imap.getMailbox(folder).messages;
  return {
    origin,
    sent,
    /** In the order in which they came to the folder. */
    subjectsIn: (folder) => messagesIn(folder).map(subjectOf),
    /** IMAP's flags, such as `\Seen`, in whichever folder the mail is. */
    flagsOf(subject) {
      const messages = Object.keys(imap.folderCache).flatMap(messagesIn);
      const message = messages.find((each) => subjectOf(each) === subject);
      if (!message) throw new Error(`No mail has the subject "${subject}".`);
      return [...message.flags];
    },
  };
}
