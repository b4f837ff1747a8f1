export { createService } from './create';
export type { Service, ServiceOptions } from './service';
