// The language service, which the LSP shell, the command line and the tests all call.
export { createService, type Service } from './create';
export { findSecrets } from './deployments/secret-values';
