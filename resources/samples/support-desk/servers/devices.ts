import { deviceTools } from './devices/device-tools';
import { serve } from './serve';

serve('devices', deviceTools);
