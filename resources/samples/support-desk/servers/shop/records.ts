const PRODUCTS = {
  'HP-200': { name: 'Wren headphones', price: 149, colours: ['black', 'sand', 'navy'] },
  'HP-500': { name: 'Heron studio headphones', price: 349, colours: ['black', 'silver'] },
  'EB-110': { name: 'Pipit earbuds', price: 89, colours: ['white', 'black', 'green'] },
  'SP-300': { name: 'Bittern speaker', price: 179, colours: ['black', 'green'] },
  'MC-410': { name: 'Lark microphone', price: 119, colours: ['silver'] },
  'CB-015': { name: 'Braided cable', price: 19, colours: ['black'] },
};

interface Item {
  sku: string;
  name: string;
  price: number;
  colour: string;
  available_colours: string[];
}

export interface Order {
  order_id: string;
  customer_id: string;
  status: 'processing' | 'shipped' | 'delivered' | 'return_received';
  placed_on: string;
  /** Set at checkout and never updated. */
  estimated_delivery: string;
  delivered_on?: string;
  address: string;
  items: Item[];
  total: number;
}

interface Shipment {
  order_id: string;
  carrier: string;
  tracking_number: string;
  latest_scan: string;
  expected_delivery: string;
  delay_reason?: string;
}

interface Customer {
  customer_id: string;
  email: string;
  address: string;
  loyalty_points: number;
  locked: boolean;
}

const CUSTOMERS: Customer[] = [
  {
    customer_id: 'C-1042',
    email: 'c1042@example.com',
    address: '8 Quarry Lane, Boise, ID 83702',
    loyalty_points: 640,
    locked: false,
  },
  {
    customer_id: 'C-1077',
    email: 'c1077@example.com',
    address: '310 Mill Street, Dayton, OH 45402',
    loyalty_points: 85,
    locked: false,
  },
  {
    customer_id: 'C-1105',
    email: 'c1105@example.com',
    address: '52 Harbor Road, Duluth, MN 55802',
    loyalty_points: 1210,
    locked: false,
  },
  {
    customer_id: 'C-1163',
    email: 'c1163@example.com',
    address: '4 Juniper Court, Tucson, AZ 85701',
    loyalty_points: 0,
    locked: true,
  },
];

function item(sku: keyof typeof PRODUCTS, colour: string): Item {
  const { name, price, colours } = PRODUCTS[sku];
  return { sku, name, price, colour, available_colours: colours };
}

type Dates = [placed: string, estimated: string, delivered?: string];

function order(orderId: string, customerId: string, status: Order['status'], dates: Dates, ...items: Item[]): Order {
  return {
    order_id: orderId,
    customer_id: customerId,
    status,
    placed_on: dates[0],
    estimated_delivery: dates[1],
    delivered_on: dates[2],
    address: findCustomer(customerId).address,
    items,
    total: items.reduce((sum, { price }) => sum + price, 0),
  };
}

const ORDERS = [
  order('4310', 'C-1077', 'delivered', ['2027-01-14', '2027-01-20', '2027-01-20'], item('SP-300', 'green')),
  order('4376', 'C-1042', 'return_received', ['2027-02-15', '2027-02-20', '2027-02-19'], item('EB-110', 'white')),
  order('4381', 'C-1105', 'return_received', ['2027-02-17', '2027-02-23', '2027-02-23'], item('HP-500', 'silver')),
  order('4390', 'C-1077', 'delivered', ['2027-02-24', '2027-03-02', '2027-03-02'], item('HP-200', 'black')),
  order(
    '4402',
    'C-1105',
    'delivered',
    ['2027-03-01', '2027-03-06', '2027-03-05'],
    item('MC-410', 'silver'),
    item('CB-015', 'black'),
  ),
  order('4408', 'C-1105', 'shipped', ['2027-03-05', '2027-03-16'], item('SP-300', 'black')),
  order('4417', 'C-1042', 'shipped', ['2027-03-08', '2027-03-14'], item('HP-500', 'black')),
  order('4420', 'C-1077', 'shipped', ['2027-03-09', '2027-03-15'], item('EB-110', 'green')),
  order('4431', 'C-1042', 'processing', ['2027-03-11', '2027-03-17'], item('SP-300', 'black')),
  order('4435', 'C-1105', 'processing', ['2027-03-12', '2027-03-19'], item('HP-200', 'navy')),
];

const SHIPMENTS: Shipment[] = [
  {
    order_id: '4408',
    carrier: 'Northline',
    tracking_number: 'NL48820173',
    latest_scan: 'Held at the Fargo depot',
    expected_delivery: '2027-03-16',
    delay_reason: 'a snowstorm closed the road',
  },
  {
    order_id: '4417',
    carrier: 'Northline',
    tracking_number: 'NL48831906',
    latest_scan: 'Left the Reno hub',
    expected_delivery: '2027-03-18',
    delay_reason: 'the parcel missed a connection',
  },
  {
    order_id: '4420',
    carrier: 'Parcelway',
    tracking_number: 'PW70415528',
    latest_scan: 'Sorted in Columbus',
    expected_delivery: '2027-03-15',
  },
];

export function findCustomer(customerId: string): Customer {
  const found = CUSTOMERS.find((customer) => customer.customer_id === customerId.toUpperCase());
  if (!found) throw new Error(`There is no customer ${customerId}. The id is at the foot of every Fernhill email.`);
  return found;
}

export function findOrder(orderId: string): Order {
  const found = ORDERS.find((candidate) => candidate.order_id === orderId.replace(/^#/, ''));
  if (!found) throw new Error(`There is no order ${orderId}. The number is on the confirmation email.`);
  return found;
}

export function findShipment({ order_id, delivered_on }: Order): Shipment {
  if (delivered_on) throw new Error(`Order ${order_id} was delivered on ${delivered_on}, so tracking has ended.`);
  const found = SHIPMENTS.find((shipment) => shipment.order_id === order_id);
  if (!found) throw new Error(`Order ${order_id} has not left the warehouse. Tracking follows by email when it does.`);
  return found;
}
