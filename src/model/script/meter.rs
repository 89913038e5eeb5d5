//! The budgets of one call to a script: operations, and data handled.
//!
//! Rhai limits each array, but one operation may copy a whole array, and it sets no limit on
//! their number, on nesting, or on what closures hold. So each use of a variable is charged for all that the script
//! can then reach. The count is the same on every machine, as a clock's would not be.

use std::cell::Cell;

use rhai::{Array, Dynamic, Engine, EvalAltResult, EvalContext, FnPtr, ImmutableString, Map, Position, Scope};

/// The doubling rule takes about 50.
const MAX_OPERATIONS: u64 = 100_000;
/// Bytes that may be charged. One use of a variable in a plain rule costs under 2,000.
const BUDGET: usize = 100 << 20;
/// Arrays, maps and closures within one another. Copying and freeing them takes stack by this.
const MAX_DEPTH: usize = 32;
const VALUE_BYTES: usize = 16;
/// For each key of a map, besides its text.
const KEY_BYTES: usize = 32;

type Charged = Result<(), Box<EvalAltResult>>;

thread_local! {
    /// A call stays on its thread, while the engine is shared.
    static SPENT: Cell<usize> = const { Cell::new(0) };
    /// Rhai's own count leaves out the work of a closure that `map` or `sort` calls.
    static OPERATIONS: Cell<u64> = const { Cell::new(0) };
}

#[expect(deprecated, reason = "Rhai marks these hooks so only because they may change")]
pub(super) fn install(engine: &mut Engine) {
    engine.on_progress(|_| {
        OPERATIONS.set(OPERATIONS.get() + 1);
        let problem =
            || format!("the script used up its budget of {MAX_OPERATIONS} operations: is this an endless loop?");
        (OPERATIONS.get() > MAX_OPERATIONS).then(|| problem().into())
    });
    engine.on_var(|_, _, context| charge_context(&context).map(|()| None));
    engine
        .on_def_var(|is_running, _, context| if is_running { charge_context(&context) } else { Ok(()) }.map(|()| true));
}

/// Makes a call in `scope` with a fresh budget.
pub(super) fn metered<T>(
    mut scope: Scope<'_>,
    call: impl FnOnce(&mut Scope<'_>) -> Result<T, Box<EvalAltResult>>,
) -> Result<T, Box<EvalAltResult>> {
    SPENT.set(0);
    OPERATIONS.set(0);
    let returned = call(&mut scope)?;
    // A closure that holds itself is never freed, so it must not get by as a call's last act.
    charge_scope(&scope).map(|()| returned)
}

/// What this thread's last call came to, in the units of a tick's [`Budget`](crate::world::Budget).
pub(super) fn last_work() -> u64 {
    const CALL: u64 = 500;
    const OPERATION: u64 = 10;
    CALL + OPERATION * OPERATIONS.get() + (SPENT.get() / VALUE_BYTES) as u64
}

fn charge_context(context: &EvalContext) -> Charged {
    context.this_ptr().map_or(Ok(()), |this| charge_value(this, 0))?;
    charge_scope(context.scope())
}

fn charge_scope(scope: &Scope<'_>) -> Charged {
    scope.iter_raw().try_for_each(|(_, _, value)| charge_value(value, 0))
}

fn charge_value(value: &Dynamic, depth: usize) -> Charged {
    if depth > MAX_DEPTH {
        return Err(excess(format!("values are nested more than {MAX_DEPTH} deep, or a closure holds itself")));
    }
    if let Some(array) = value.read_lock::<Array>() {
        array.iter().try_for_each(|item| charge_value(item, depth + 1))?;
    } else if let Some(map) = value.read_lock::<Map>() {
        map.iter().try_for_each(|(key, item)| charge(KEY_BYTES + key.len()).and(charge_value(item, depth + 1)))?;
    } else if let Some(closure) = value.read_lock::<FnPtr>() {
        closure.iter_curry().try_for_each(|item| charge_value(item, depth + 1))?;
    } else if let Some(text) = value.read_lock::<ImmutableString>() {
        charge(text.len())?;
    }
    charge(VALUE_BYTES)
}

fn charge(bytes: usize) -> Charged {
    SPENT.set(SPENT.get().saturating_add(bytes));
    if SPENT.get() > BUDGET {
        return Err(excess(format!("the script used up its budget of {} MB of data handled: keep less", BUDGET >> 20)));
    }
    Ok(())
}

/// An error that a script cannot catch.
fn excess(problem: String) -> Box<EvalAltResult> {
    EvalAltResult::ErrorTerminated(problem.into(), Position::NONE).into()
}
