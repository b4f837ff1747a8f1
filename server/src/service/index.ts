export { createService } from './create';
export type { Service } from './service';
