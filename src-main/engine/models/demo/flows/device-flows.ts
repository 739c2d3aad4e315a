import { call, type Flow, formatDay, parseRecord, write } from './flow';

const CLAIMS = /warranty/i;
const NEEDS_SERIAL = { serial: 'the serial number' };

function commonestError(log: string): { code: string; meaning: string; count: number } | undefined {
  const tally = new Map<string, { code: string; meaning: string; count: number }>();
  for (const [, code = '', meaning = ''] of log.matchAll(/ ERROR (\w+) (.*)/g)) {
    tally.set(code, { code, meaning, count: (tally.get(code)?.count ?? 0) + 1 });
  }
  return [...tally.values()].sort((first, second) => second.count - first.count)[0];
}

const diagnose: Flow = {
  label: 'Diagnose a device',
  asked: /\bkeeps \w+ing|what(?: is|'s) wrong|not working/i,
  topic: /firmware/i,
  keyTool: 'read_device_log',
  needs: NEEDS_SERIAL,
  handoff: ({ serial }) => `Find out what is wrong with ${serial}.`,
  *steps({ serial }) {
    const [device, log = ''] = yield [call('get_device', { serial }), call('read_device_log', { serial })];
    const { model, firmware } = parseRecord<{ model: string; firmware: string }>(device);
    const error = commonestError(log);
    if (!error) return `The log of ${serial} shows no errors. Try a factory reset.`;
    const [release] = yield [call('get_firmware', { model })];
    const { latest, fixes } = parseRecord<{ latest: string; fixes: string[] }>(release);
    const evidence = `The log of ${serial} shows "${error.meaning}" (${error.code}) ${error.count} times.`;
    return fixes.includes(error.code) && firmware !== latest
      ? `${evidence} Firmware ${latest} fixes it, so update from ${firmware} in the Fernhill app.`
      : `${evidence} No firmware fixes that, so it is a hardware fault.`;
  },
};

const cover: Flow = {
  label: 'Check warranty cover',
  asked: /under warranty|still covered/i,
  topic: CLAIMS,
  keyTool: 'get_warranty',
  needs: NEEDS_SERIAL,
  handoff: ({ serial }) => `Is ${serial} under warranty?`,
  *steps({ serial }) {
    const [result] = yield [call('get_warranty', { serial })];
    const { covered, covered_until } = parseRecord<{ covered: boolean; covered_until: string }>(result);
    return `The warranty on ${serial} ${covered ? 'runs until' : 'ended on'} ${formatDay(covered_until)}.`;
  },
};

const claim: Flow = {
  label: 'Open a warranty claim',
  asked: /\bclaim\b/i,
  topic: CLAIMS,
  keyTool: 'open_claim',
  needs: NEEDS_SERIAL,
  follows: { flow: diagnose, when: /hardware fault/ },
  handoff: ({ serial, reason }) => `Open a claim for ${serial}${reason && `, because ${reason}`}.`,
  *steps({ serial, reason }) {
    yield [call('get_warranty', { serial })];
    return yield* write('open_claim', { serial, fault: reason || 'Reported faulty by the customer' });
  },
};

export const deviceFlows = [diagnose, cover, claim];
