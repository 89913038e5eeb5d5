// What the page shows once the program has stopped, which it cannot say for itself.

/** Where the user was, as src/workbench/host.rs names it. Drafts and progress are stored apart from these. */
const PLACE_KEYS = ["carom/place.json", "carom/moment.json"];

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Opens the page at its plain address and not where it was, which may be what stopped it. */
function startAfresh() {
  try {
    for (const key of PLACE_KEYS) {
      sessionStorage.removeItem(key);
      localStorage.removeItem(key);
    }
  } catch {
    // Storage is switched off, so it holds no place.
  }
  history.replaceState(null, "", location.href.split("#")[0]);
  location.reload();
}

/**
 * Only the first cause is shown: the rest follow from it.
 * @param {string} cause
 */
export function showCrash(cause) {
  if (!element("crash").hidden) return;
  console.error(cause);
  element("crash-cause").textContent = cause;
  element("crash-reload").onclick = () => location.reload();
  element("crash-afresh").onclick = startAfresh;
  element("crash").hidden = false;
  element("crash-reload").focus();
}

// Running out of memory or stack is no panic, but ends the program just the same.
addEventListener("error", ({ error }) => {
  if (/wasm/.test(error?.stack)) showCrash(String(error));
});
