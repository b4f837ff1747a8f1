// The rules, which turn a load into diagnostics and quick fixes. Other layers import from here.
export { rules } from './catalog';
export { combine, Combiner, rankOf, type EnvironmentDiagnostics } from './combine';
export { diagnose, diagnosing, explainFaults } from './diagnose';
export { explanationLink } from './core/diagnostic';
export type { Diagnostic, Fix, Severity, TextEdit } from './core/diagnostic';
export { silencingFix } from './silence';
export { diagnoseCharts, type ChartOptions } from './charts/diagnose';
export { joinDiagnoses, type ChartDiagnosis } from './charts/shared-keys';
export { dotted } from './charts/values/places';
export { meantBy } from './charts/values/suggestions';
export { chartRules } from './charts/catalog';
export { applied, inOrder } from './fixes/edits';
export { asScalar, blocksAround, needOf, templateOf, type Destination } from './fixes/spelling';
export { needsRendering } from './charts/catalog';
