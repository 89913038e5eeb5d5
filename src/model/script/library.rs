//! What a script can call: vectors, and arithmetic that gives the same bits everywhere and stops at the first NaN.

use glam::DVec2;
use rhai::{Dynamic, Engine, EvalAltResult, OptimizationLevel};

type Checked<T> = Result<T, Box<EvalAltResult>>;
type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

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

/// An engine with no way to reach files or the clock, and with `budget` operations for each call.
pub(super) fn engine(budget: u64) -> Engine {
    let mut engine = Engine::new();
    engine
        .set_max_operations(budget)
        .set_max_call_levels(16)
        .set_max_expr_depths(64, 64)
        .set_max_string_size(10_000)
        .set_max_array_size(10_000)
        .set_max_map_size(1_000)
        .set_fail_on_invalid_map_property(true)
        // Either shortcut would go round the checked arithmetic below.
        .set_optimization_level(OptimizationLevel::None)
        .set_fast_operators(false)
        .disable_symbol("eval")
        .on_print(|text| eprintln!("{text}"))
        .on_debug(|text, _, position| eprintln!("{position}: {text}"))
        .register_fn("sleep", |_: Dynamic| Checked::<()>::Err("a rule may not sleep".into()))
        .register_fn("sleep", |_: i64| Checked::<()>::Err("a rule may not sleep".into()))
        .register_fn("sleep", |_: f64| Checked::<()>::Err("a rule may not sleep".into()));
    register_numbers(&mut engine);
    register_vectors(&mut engine);
    engine
}

fn register_numbers(engine: &mut Engine) {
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
