//! `carom bench`.

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use super::output::Format;
use super::progress::ProgressMeter;
use super::{CliResult, input, output};
use crate::bench::{Bound, Plan, Report, Timing};
use crate::scene::limits;

const EXAMPLES: &str = "\
Examples:
  carom bench                          every trial: two or three minutes
  carom bench --most-missiles 10000    only the small ones
  carom bench --format json > bench.json";

/// Time the models side by side, with Rapier and a bare loop as baselines
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Leave out the trials with more missiles than this
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(1000..))]
    most_missiles: u32,

    /// Seconds to time each trial for
    #[arg(long, value_name = "S", default_value_t = 1.0, value_parser = input::within(limits::Interval::new(0.0, 600.0)))]
    seconds: f64,

    /// How to print it
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
}

pub(super) fn run(args: Args) -> CliResult {
    if cfg!(debug_assertions) {
        output::note("note: this is a debug build; time one made with --release");
    }
    let plan = Plan {
        most_missiles: args.most_missiles as usize,
        time_a_trial: Duration::from_secs_f64(args.seconds),
        resident_bytes,
    };
    let report = {
        let progress = ProgressMeter::new(plan.steps() as u64);
        plan.run(|| progress.advance())?
    };
    match args.format {
        Format::Json => output::print_json(&report)?,
        Format::Text => output::print(|out| Ok(write_text(out, &report)?))?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Linux says; elsewhere the figure is left out.
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

fn write_text(out: &mut impl Write, report: &Report) -> std::io::Result<()> {
    writeln!(out, "task         missiles  circles  threads  ns a missile-tick  ms a tick   x bare")?;
    for &Timing { trial, ns_per_missile_tick: each, times_bare, .. } in &report.timings {
        let (work, threads) = (trial.workload, if trial.all_threads { report.cores } else { 1 });
        let task = format!("{:?}{}", trial.task, if work.collide { " gas" } else { "" }).to_lowercase();
        let (missiles, circles, tick) = (work.missiles, work.rows * work.rows, each * work.missiles as f64 / 1e6);
        let times_bare = times_bare.map_or_else(String::new, |ratio| format!("{ratio:.1}"));
        writeln!(out, "{task:<11} {missiles:>9} {circles:>8} {threads:>8} {each:>18.2} {tick:>10.3} {times_bare:>8}")?;
    }
    writeln!(out, "\n{:<37} measured  goal", "")?;
    for result in &report.goals {
        let bound = match result.bound {
            Some(Bound::AtLeast(least)) => format!("at least {least}"),
            Some(Bound::AtMost(most)) => format!("at most {most}"),
            None => String::new(),
        };
        let met = result.met.map_or("", |met| if met { "met" } else { "MISSED" });
        writeln!(out, "{}", format!("{:<37} {:>8.1}  {bound:<13} {met}", result.goal, result.measured).trim_end())?;
    }
    Ok(())
}
