import type { ServerTrust } from '../../api/contract';
import { type Consent, type Host, serverLines } from './host';

export type RunConsent = Consent & { testSetup?: boolean };

/** Trusting the user's own program takes a second answer, since nothing intercepts its writes. */
export async function obtainRunTrust(
  host: Host,
  untrusted: ServerTrust[],
  { trust, testSetup }: RunConsent,
): Promise<void> {
  const programs = untrusted.filter(({ kind }) => kind === 'program');
  await host.obtainTrust(
    untrusted.filter(({ kind }) => kind !== 'program'),
    { trust },
  );
  if (programs.length === 0) return;
  host.terminal.tell(
    'This program would start, with your own permissions. Loopfold cannot intercept its writes:',
    ...serverLines(programs),
  );
  await host.confirm(trust, 'Trust it?', '--trust', 'untrusted');
  await host.confirm(testSetup, 'Is it a test set-up, which reaches nothing real?', '--test-setup', 'untrusted');
  await host.start().trustServers(programs.map((program) => ({ ...program, trusted: true, disposable: true })));
}
