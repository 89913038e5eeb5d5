// Has the browser's history follow the stack of screens: an entry for each screen that is entered.

/** @typedef {(string | null)[]} Trail Each screen's part of the address, from the sandbox up, or null if it has none. */
/** @typedef {{trail: Trail, floor: number}} Entry Back leads to each shorter trail, down to one of `floor` screens. */

/** @type {Trail} */
let wanted = [];
/** The entry is being changed at the program's own wish. */
let isGoingBack = false;
let hasMoved = true;

/** @returns {Entry | null} */
const entry = () => (Array.isArray(history.state?.trail) ? history.state : null);

addEventListener("popstate", () => {
  if (!isGoingBack) return void (hasMoved = true);
  isGoingBack = false;
  record(wanted);
});

/** Where the user has gone since the last call, as src/app/platform.rs's `Visit`. */
export function takeVisit() {
  if (!hasMoved) return undefined;
  hasMoved = false;
  return JSON.stringify(entry() ? { Again: entry().trail } : { New: location.hash });
}

/** The part of the address that the sandbox was opened by. */
export const sandboxFragment = () => wanted[0];

/**
 * @param {Trail} trail
 * @param {boolean} isLeap It is a new entry, however long its trail.
 */
export function record(trail, isLeap = false) {
  wanted = trail;
  if (isGoingBack) return;
  const now = entry();
  const address = location.href.split("#")[0] + trail.findLast((fragment) => fragment !== null);
  const depth = now?.trail.length;
  try {
    if (isLeap) {
      history.pushState({ trail, floor: trail.length }, "", address);
    } else if (trail.length < depth && trail.length >= now.floor) {
      isGoingBack = true;
      history.go(trail.length - depth);
    } else if (trail.length === depth + 1) {
      history.pushState({ trail, floor: now.floor }, "", address);
    } else {
      history.replaceState({ trail, floor: trail.length === depth ? now.floor : trail.length }, "", address);
    }
  } catch {
    // Safari refuses a page that changes its address too often. The next change will catch up.
  }
}
