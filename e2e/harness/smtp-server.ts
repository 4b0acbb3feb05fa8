import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { type ParsedMail, simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

export interface ReceivedMail extends ParsedMail {
  /** Those to whom it was delivered, `bcc` included. */
  recipients: string[];
}

export interface MailServer {
  /** With a password, as PLAYBUS_SMTP_URL takes it. */
  url: string;
  messages: ReceivedMail[];
  /** An SMTP reply code for each address that it is to refuse. */
  refusals: Map<string, number>;
  /** The messages that were delivered to an address. */
  to(address: string): ReceivedMail[];
  stop(): Promise<void>;
}

const PASSWORD = 'p@ss/word';

/** A real SMTP server on loopback that keeps what it receives. */
export async function startMailServer(): Promise<MailServer> {
  const messages: ReceivedMail[] = [];
  const refusals = new Map<string, number>();
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done): void =>
      password === PASSWORD ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo({ address }, _session, done): void {
      const responseCode = refusals.get(address);
      done(responseCode ? Object.assign(new Error('Not accepted here'), { responseCode }) : null);
    },
    onData(stream, { envelope }, done): void {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      simpleParser(stream).then((mail) => {
        messages.push({ ...mail, recipients });
        done();
      }, done);
    },
  });
  // A client that is killed resets its connection.
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address() as AddressInfo;
  return {
    url: `smtp://playbus:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`,
    messages,
    refusals,
    to: (address) => messages.filter(({ recipients }) => recipients.includes(address)),
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}
