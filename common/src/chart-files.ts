// Which files of a local chart count when we ask whether the chart has changed.

/** Files are counted only this far, so that a chart at the top of a large repository stays cheap. */
export const mostFilesInChart = 2000;

/** `helm dependency build` writes these during a run, which must not look like an edit. */
export const notPartOfChart =
  /^(?:\.git|node_modules|tmpcharts.*|Chart\.lock|requirements\.lock|.*\.tgz)$/;
