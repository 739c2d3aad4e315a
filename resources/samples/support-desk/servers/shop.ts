import { serve } from './serve';
import { customerTools } from './shop/customer-tools';
import { orderTools } from './shop/order-tools';
import { returnTools } from './shop/return-tools';

serve('shop', [...orderTools, ...returnTools, ...customerTools]);
