//! `carom vectors`.

use std::io::Write;
use std::process::ExitCode;

use serde_json::json;

use super::CliResult;
use super::output::{self, Out};
use crate::vectors::{Capsule, EndOfTick, TOLERANCE_F32, TOLERANCE_F64, TestVector, vectors};

const EXAMPLES: &str = "\
Examples:
  carom vectors > vectors.json
  carom vectors --format csv --random 1000 > vectors.csv

Each vector is one ball, one tick, some circles and walls, and where the ball ends up.
examples/swept has the test in C#, GDScript, JavaScript and Rust.";

const MAX_RANDOM: i64 = 100_000;

/// Print test vectors for a swept test of your own
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// How many ordinary cases follow the hard ones
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MAX_RANDOM))]
    random: u32,

    /// How to print them
    #[arg(long, value_enum, default_value_t = VectorFormat::Json, ignore_case = true)]
    format: VectorFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum VectorFormat {
    Json,
    Csv,
}

pub(super) fn run(args: Args) -> CliResult {
    let vectors = vectors(args.random as usize)?;
    output::print(|out| match args.format {
        VectorFormat::Json => write_json(out, &vectors),
        VectorFormat::Csv => write_csv(out, &vectors),
    })?;
    Ok(ExitCode::SUCCESS)
}

/// One vector to a line.
fn write_json(out: &mut Out, vectors: &[TestVector]) -> CliResult<()> {
    let tolerance = json!({"f64": TOLERANCE_F64, "f32": TOLERANCE_F32});
    let lines = vectors.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    Ok(writeln!(out, "{{\"tolerance\":{tolerance},\"vectors\":[\n{}\n]}}", lines.join(",\n"))?)
}

fn write_csv(out: &mut Out, vectors: &[TestVector]) -> CliResult<()> {
    writeln!(out, "name,x,y,vx,vy,radius,dt,end_x,end_y,end_vx,end_vy,bounces,obstacles")?;
    for TestVector { name, position: p, velocity: v, radius, dt, obstacles, expected } in vectors {
        write!(out, "{name},{},{},{},{},{radius},{dt},", p.x, p.y, v.x, v.y)?;
        let EndOfTick { position: p, velocity: v, bounces } = expected;
        let obstacle = |Capsule { a, b, radius }: &Capsule| format!("{} {} {} {} {radius}", a.x, a.y, b.x, b.y);
        let obstacles: Vec<_> = obstacles.iter().map(obstacle).collect();
        writeln!(out, "{},{},{},{},{bounces},{}", p.x, p.y, v.x, v.y, obstacles.join(";"))?;
    }
    Ok(())
}
