import { z } from 'zod';
import { TODAY } from '../calendar';
import { tool } from '../serve';
import { deviceLog } from './device-log';
import { findDevice, findFirmware } from './records';

const serialInput = z.object({ serial: z.string().describe('Such as FH-20931') });

export const deviceTools = [
  tool('get_device', {
    description: "Read a device's model and installed firmware.",
    input: serialInput,
    readOnly: true,
    run: (input) => {
      const { serial, model, firmware } = findDevice(input.serial);
      return { serial, model, firmware };
    },
  }),
  tool('read_device_log', {
    description: "Read the last week of a device's log. It runs to tens of thousands of tokens.",
    input: serialInput,
    readOnly: true,
    run: ({ serial }) => deviceLog(findDevice(serial)),
  }),
  tool('get_firmware', {
    description: "Read a model's latest firmware version and the error codes that it fixes.",
    input: z.object({ model: z.string() }),
    readOnly: true,
    run: ({ model }) => findFirmware(model),
  }),
  tool('get_warranty', {
    description: 'Read whether a device is under warranty, and until when.',
    input: serialInput,
    readOnly: true,
    run: (input) => {
      const { serial, model, covered_until } = findDevice(input.serial);
      return { serial, model, covered: covered_until >= TODAY, covered_until };
    },
  }),
  tool('open_claim', {
    description: 'Open a warranty claim for a device that is still covered.',
    input: serialInput.extend({ fault: z.string().min(1).describe('The fault, in one sentence') }),
    readOnly: false,
    run: (input) => {
      const { serial, model, covered_until } = findDevice(input.serial);
      if (covered_until < TODAY) {
        throw new Error(`The warranty on ${serial} ended on ${covered_until}. The workshop offers a paid repair.`);
      }
      return `Claim ${serial.replace('FH', 'WC')} is open for the ${model}. A prepaid box goes out within 2 working days.`;
    },
  }),
];
