// The language service, which the LSP shell, the command line and the tests all call.
export { createService } from './create';
export type { Service } from './service';
