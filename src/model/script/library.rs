//! What a script can call: vectors, and arithmetic that gives the same bits everywhere and stops at the first NaN.

use std::sync::Arc;

use glam::DVec2;
use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, ImmutableString, NativeCallContext, OptimizationLevel};

use super::meter;

type Checked<T> = Result<T, Box<EvalAltResult>>;
type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// Bytes in a string, and values in an array with all that it holds.
const MAX_LENGTH: usize = 10_000;
const MAX_MAP_SIZE: usize = 1_000;
/// Both, in a script that uses `this`, which the [`meter`] cannot see at work.
const MAX_UNMETERED_SIZE: usize = 100;

const OPERATORS: [(&str, Binary); 6] = [
    ("+", |a, b| a + b),
    ("-", |a, b| a - b),
    ("*", |a, b| a * b),
    ("/", |a, b| a / b),
    ("%", |a, b| a % b),
    ("**", libm::pow),
];

/// Rhai's own versions of these are the platform's, whose last bits differ.
const UNARY: [(&str, Unary); 16] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
    ("sqrt", libm::sqrt),
    ("exp", libm::exp),
    ("ln", libm::log),
    ("log", libm::log10),
];
const BINARY: [(&str, Binary); 4] =
    [("atan", atan2), ("atan2", atan2), ("hypot", libm::hypot), ("log", |x, base| libm::log(x) / libm::log(base))];

/// An outline's points. An array of them would be copied at every bounce.
#[derive(Clone)]
pub(super) struct Corners(pub Arc<[DVec2]>);

impl IntoIterator for Corners {
    type Item = DVec2;
    type IntoIter = Box<dyn Iterator<Item = DVec2>>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new((0..self.0.len()).map(move |index| self.0[index]))
    }
}

/// An engine for `source` with no way to reach files or the clock, and with a [`meter`] on each call.
pub(super) fn engine(source: &str) -> Engine {
    let uses_this = Engine::new_raw().set_max_expr_depths(64, 64).disable_symbol("this").compile(source).is_err();
    let mut engine = Engine::new();
    engine
        .set_max_call_levels(16)
        .set_max_expr_depths(64, 64)
        .set_max_string_size(MAX_LENGTH)
        .set_max_array_size(if uses_this { MAX_UNMETERED_SIZE } else { MAX_LENGTH })
        .set_max_map_size(if uses_this { MAX_UNMETERED_SIZE } else { MAX_MAP_SIZE })
        .set_max_variables(1_000)
        .set_fail_on_invalid_map_property(true)
        // Either shortcut would go round the checked arithmetic below.
        .set_optimization_level(OptimizationLevel::None)
        .set_fast_operators(false)
        .disable_symbol("eval")
        // Rhai's limits on size do not count what is curried. A closure does the same job.
        .disable_symbol("curry")
        .on_print(|text| eprintln!("{text}"))
        .on_debug(|text, _, position| eprintln!("{position}: {text}"))
        .register_fn("sleep", |_: Dynamic| Checked::<()>::Err("a rule may not sleep".into()))
        .register_fn("sleep", |_: i64| Checked::<()>::Err("a rule may not sleep".into()))
        .register_fn("sleep", |_: f64| Checked::<()>::Err("a rule may not sleep".into()));
    meter::install(&mut engine);
    register_collections(&mut engine);
    register_numbers(&mut engine);
    register_vectors(&mut engine);
    engine
}

/// Stands in for those of Rhai's functions that can panic, or take much memory before any limit is tested.
fn register_collections(engine: &mut Engine) {
    for name in ["sort", "sort_by"] {
        engine.register_fn(name, |context: NativeCallContext, array: &mut Array, by: FnPtr| {
            sorted(&context, array, &by).map(|sorted| *array = sorted)
        });
    }
    for name in ["order", "order_by"] {
        engine
            .register_fn(name, |context: NativeCallContext, array: &mut Array, by: FnPtr| sorted(&context, array, &by));
    }
    let no_blobs = || Checked::<()>::Err("a rule has no blobs: use an array".into());
    engine
        .register_fn("blob", move |_: i64| no_blobs())
        .register_fn("blob", move |_: i64, _: i64| no_blobs())
        .register_fn("to_blob", move |_: ImmutableString| no_blobs())
        .register_fn("replace", |text: &mut ImmutableString, old: &str, new: &str| replace(text, old, new))
        .register_fn("replace", |text: &mut ImmutableString, old: char, new: &str| replace(text, &old.to_string(), new))
        .register_type_with_name::<Corners>("points")
        .register_iterator::<Corners>()
        .register_fn("len", |corners: &mut Corners| corners.0.len() as i64)
        .register_get("len", |corners: &mut Corners| corners.0.len() as i64)
        .register_indexer_get(|corners: &mut Corners, index: i64| -> Checked<DVec2> {
            let count = corners.0.len() as i64;
            let point =
                usize::try_from(if index < 0 { index + count } else { index }).ok().and_then(|at| corners.0.get(at));
            point.copied().ok_or_else(|| format!("there is no point {index} among {count}").into())
        });
}

/// A stable binary insertion sort, which ends whatever `by` answers: a number whose sign is the order, or whether the
/// first goes before the second.
fn sorted(context: &NativeCallContext, array: &Array, by: &FnPtr) -> Checked<Array> {
    let mut sorted = Array::with_capacity(array.len());
    for item in array {
        let (mut low, mut high) = (0, sorted.len());
        while low < high {
            let middle = low.midpoint(high);
            let order = by.call_raw(context, None, [item.clone(), sorted[middle].clone()])?;
            let goes_before = order.as_bool().or_else(|_| order.as_int().map(|sign| sign < 0)).unwrap_or(false);
            (low, high) = if goes_before { (low, middle) } else { (middle + 1, high) };
        }
        sorted.insert(low, item.clone());
    }
    Ok(sorted)
}

fn replace(text: &mut ImmutableString, old: &str, new: &str) -> Checked<()> {
    if text.matches(old).count() * new.len() > MAX_LENGTH {
        return Err("the string would be too large".into());
    }
    if !text.is_empty() {
        *text = text.replace(old, new).into();
    }
    Ok(())
}

fn register_numbers(engine: &mut Engine) {
    engine.register_fn("parse_float", |text: &str| {
        finite(text.trim().parse().map_err(|_| format!("`{text}` is not a number"))?, "parse_float")
    });
    for (name, apply) in UNARY {
        engine.register_fn(name, move |x: f64| finite(apply(x), name));
        engine.register_fn(name, move |x: i64| finite(apply(x as f64), name));
    }
    for (name, apply) in OPERATORS.into_iter().chain(BINARY) {
        engine.register_fn(name, move |a: f64, b: f64| finite(apply(a, b), name));
        engine.register_fn(name, move |a: f64, b: i64| finite(apply(a, b as f64), name));
        engine.register_fn(name, move |a: i64, b: f64| finite(apply(a as f64, b), name));
    }
    for (name, apply) in OPERATORS {
        let assign = move |a: &mut f64, b: f64| finite(apply(*a, b), name).map(|result| *a = result);
        engine.register_fn(format!("{name}="), assign);
        engine.register_fn(format!("{name}="), move |a: &mut f64, b: i64| assign(a, b as f64));
    }
}

fn register_vectors(engine: &mut Engine) {
    engine
        .register_type_with_name::<DVec2>("vector")
        .register_fn("vec", |x: Dynamic, y: Dynamic| finite_vector(DVec2::new(number(x)?, number(y)?), "vec"))
        .register_get("x", |v: &mut DVec2| v.x)
        .register_get("y", |v: &mut DVec2| v.y)
        .register_set("x", |v: &mut DVec2, x: Dynamic| number(x).map(|x| v.x = x))
        .register_set("y", |v: &mut DVec2, y: Dynamic| number(y).map(|y| v.y = y))
        .register_fn("to_string", |v: &mut DVec2| v.to_string())
        .register_fn("to_debug", |v: &mut DVec2| v.to_string())
        .register_fn("==", |a: DVec2, b: DVec2| a == b)
        .register_fn("!=", |a: DVec2, b: DVec2| a != b)
        .register_fn("-", |v: DVec2| -v)
        .register_fn("+", |a: DVec2, b: DVec2| finite_vector(a + b, "+"))
        .register_fn("-", |a: DVec2, b: DVec2| finite_vector(a - b, "-"))
        .register_fn("*", |v: DVec2, by: Dynamic| finite_vector(v * number(by)?, "*"))
        .register_fn("*", |by: Dynamic, v: DVec2| finite_vector(v * number(by)?, "*"))
        .register_fn("/", |v: DVec2, by: Dynamic| finite_vector(v / number(by)?, "/"))
        .register_fn("dot", |a: DVec2, b: DVec2| finite(a.dot(b), "dot"))
        .register_fn("cross", |a: DVec2, b: DVec2| finite(a.perp_dot(b), "cross"))
        .register_fn("length", |v: DVec2| finite(v.length(), "length"))
        .register_fn("normalize", |v: DVec2| finite_vector(v / v.length(), "normalize"))
        .register_fn("angle", |v: DVec2| atan2(v.y, v.x))
        .register_fn("rotate", |v: DVec2, radians: Dynamic| {
            let (sin, cos) = libm::sincos(number(radians)?);
            finite_vector(DVec2::new(cos, sin).rotate(v), "rotate")
        });
}

/// As the trigger rule has it: the angle of no direction is 0, whatever the signs of its zeros.
fn atan2(y: f64, x: f64) -> f64 {
    if y == 0.0 && x == 0.0 { 0.0 } else { libm::atan2(y, x) }
}

fn number(value: Dynamic) -> Checked<f64> {
    let number = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64));
    number.map_err(|_| "a number is needed here; for two vectors use dot(a, b) or cross(a, b)".into())
}

fn finite(value: f64, operation: &str) -> Checked<f64> {
    if value.is_finite() { Ok(value) } else { Err(format!("`{operation}` gave {value}, not a finite number").into()) }
}

fn finite_vector(vector: DVec2, operation: &str) -> Checked<DVec2> {
    Ok(DVec2::new(finite(vector.x, operation)?, finite(vector.y, operation)?))
}
