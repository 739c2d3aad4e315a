export interface Device {
  serial: string;
  model: string;
  firmware: string;
  covered_until: string;
  /** What keeps going wrong. Only the log shows it. */
  recurringError?: string;
}

interface Firmware {
  model: string;
  latest: string;
  released_on: string;
  fixes: string[];
}

const DEVICES: Device[] = [
  {
    serial: 'FH-20931',
    model: 'Wren headphones',
    firmware: '2.1.0',
    covered_until: '2028-06-09',
    recurringError: 'BT_LINK_LOSS bluetooth link dropped during playback',
  },
  {
    serial: 'FH-31877',
    model: 'Bittern speaker',
    firmware: '1.8.2',
    covered_until: '2028-01-22',
    recurringError: 'CELL_IMBALANCE battery cell voltage out of range',
  },
  { serial: 'FH-40562', model: 'Heron studio headphones', firmware: '3.0.4', covered_until: '2028-11-03' },
  {
    serial: 'FH-10244',
    model: 'Pipit earbuds',
    firmware: '1.2.0',
    covered_until: '2026-09-30',
    recurringError: 'DRIVER_OPEN left driver reads as an open circuit',
  },
];

const FIRMWARE: Firmware[] = [
  { model: 'Wren headphones', latest: '2.3.1', released_on: '2027-02-08', fixes: ['BT_LINK_LOSS', 'ANC_HISS'] },
  { model: 'Bittern speaker', latest: '1.8.2', released_on: '2026-12-01', fixes: ['PAIR_TIMEOUT'] },
  { model: 'Heron studio headphones', latest: '3.0.4', released_on: '2027-01-19', fixes: ['USB_CLOCK_DRIFT'] },
  { model: 'Pipit earbuds', latest: '1.4.0', released_on: '2026-10-12', fixes: ['CASE_WAKE'] },
];

export function findDevice(serial: string): Device {
  const found = DEVICES.find((device) => device.serial === serial.toUpperCase());
  if (!found)
    throw new Error(`No device has the serial ${serial}. It is printed inside the headband or under the base.`);
  return found;
}

export function findFirmware(model: string): Firmware {
  const found = FIRMWARE.find((firmware) => firmware.model.toLowerCase() === model.toLowerCase());
  if (!found)
    throw new Error(`There is no model ${model}. The models are: ${FIRMWARE.map((known) => known.model).join(', ')}.`);
  return found;
}
