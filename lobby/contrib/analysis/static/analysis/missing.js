// @ts-check
// The page for a saved analysis that can no longer be opened. If this history entry holds unsaved work on
// it, an unsaved board is loaded in its place, and board.js restores the work there.

const { state } = history;
if (state?.isUnsaved) {
  history.replaceState(state, "", state.start);
  location.reload();
}
