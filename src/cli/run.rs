//! `carom run`.

use std::io::Write;
use std::process::ExitCode;

use super::output::{self, Out};
use super::progress::{Herald, ProgressMeter};
use super::{CliResult, input};
use crate::export::table::{Column, Table, TableCell, TableFormat};
use crate::replay::Play;
use crate::scene::Scene;
use crate::sim::{Simulation, Summary};
use crate::world::Missile;

const EXAMPLES: &str = "\
Examples:
  carom run my.toml --model swept --ticks 120
  carom run my.toml --format json --print summary,missiles
  carom run my.toml --format csv --print paths > paths.csv";

const TICK: Column = Column::new("tick", 7);
const MISSILE: Column = Column::new("missile", 8);
const POSITION: Column = Column { key: "position", parts: &["x", "y"], width: 12 };
const SPIN: Column = Column::new("spin", 12);
const VELOCITY: Column = Column { key: "velocity", parts: &["vx", "vy"], width: 12 };

/// Simulate a scene and print what happened
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    run: input::RunArgs,

    /// How to print it
    #[arg(long, value_enum, default_value_t = TableFormat::Text, ignore_case = true)]
    format: TableFormat,

    /// The parts to print; csv takes one [default: summary,missiles,events; for csv, events]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "PARTS", ignore_case = true)]
    print: Vec<Part>,
}

/// In the order in which they are printed: what streams out during the run comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
enum Part {
    /// Every missile at every tick, as `compare --trace` reads it
    Paths,
    /// Every bounce, collision and crossing
    Events,
    /// The missiles alive at the end
    Missiles,
    /// The counts
    Summary,
}

pub(super) fn run(args: Args) -> CliResult {
    let parts = parts(args.print, args.format)?;
    let Play { scene, model, ticks, .. } = args.run.play()?;
    let simulation = Simulation::new(scene, &model)?;
    output::print(|out| {
        Printer { out, format: args.format, ticks, herald: Herald::default() }.print(simulation, &parts)
    })?;
    Ok(ExitCode::SUCCESS)
}

fn parts(mut asked: Vec<Part>, format: TableFormat) -> CliResult<Vec<Part>> {
    asked.sort();
    asked.dedup();
    match (format, asked.len()) {
        (TableFormat::Csv, 0) => Ok(vec![Part::Events]),
        (TableFormat::Csv, 2..) => Err("a CSV file holds one table: give --print one part".into()),
        (_, 0) => Ok(vec![Part::Events, Part::Missiles, Part::Summary]),
        _ => Ok(asked),
    }
}

struct Printer<'a> {
    out: &'a mut Out,
    format: TableFormat,
    ticks: u64,
    herald: Herald,
}

impl Printer<'_> {
    fn print(&mut self, mut simulation: Simulation, parts: &[Part]) -> CliResult<()> {
        self.open(&simulation)?;
        for &part in parts {
            self.introduce(part)?;
            match part {
                // Two streams cannot share one output, and a second run is cheaper than holding either.
                Part::Paths if parts.contains(&Part::Events) => self.paths(&mut simulation.clone())?,
                Part::Paths => self.paths(&mut simulation)?,
                Part::Events => self.events(&mut simulation)?,
                Part::Missiles => self.finish(&mut simulation).and_then(|()| self.missiles(&simulation))?,
                Part::Summary => self.finish(&mut simulation).and_then(|()| self.summary(&simulation))?,
            }
        }
        if self.format == TableFormat::Json {
            writeln!(self.out, "}}")?;
        }
        self.out.flush()?;
        self.herald.finish(&simulation);
        Ok(())
    }

    fn open(&mut self, simulation: &Simulation) -> std::io::Result<()> {
        let (scene, model, ticks) = (simulation.world().scene(), simulation.model().to_string(), self.ticks);
        let (name, rate) = (scene.name.replace(char::is_control, " "), scene.tick_rate);
        match self.format {
            TableFormat::Text => writeln!(self.out, "{name} under {model}: {ticks} ticks at {rate} a second"),
            TableFormat::Json => {
                write!(self.out, r#"{{"model": {}, "tick_rate": {rate}, "ticks": {ticks}"#, serde_json::json!(model))
            }
            TableFormat::Csv => Ok(()),
        }
    }

    fn introduce(&mut self, part: Part) -> std::io::Result<()> {
        let name = match part {
            Part::Paths => "paths",
            Part::Events => "events",
            Part::Missiles => "missiles",
            Part::Summary => "summary",
        };
        match self.format {
            TableFormat::Text => writeln!(self.out, "\n{name}"),
            TableFormat::Json => write!(self.out, ",\n \"{name}\": "),
            TableFormat::Csv => Ok(()),
        }
    }

    fn finish(&mut self, simulation: &mut Simulation) -> CliResult<()> {
        let progress = ProgressMeter::new(self.ticks);
        while simulation.world().tick() < self.ticks {
            simulation.step_quietly()?;
            progress.advance();
            self.herald.watch(simulation);
        }
        Ok(())
    }

    fn events(&mut self, simulation: &mut Simulation) -> CliResult<()> {
        let columns = [
            Column::new("time", 11),
            TICK,
            Column::new("kind", 8),
            MISSILE,
            Column::new("object", 15),
            POSITION,
            VELOCITY,
            SPIN,
        ];
        let mut table = Table::start(self.out, self.format, spin_if_any(&columns, simulation))?;
        let mut events = Vec::new();
        let progress = ProgressMeter::beside_output(self.ticks);
        for tick in 1..=self.ticks {
            progress.advance();
            simulation.step()?.clone_into(&mut events);
            self.herald.watch(simulation);
            for event in &events {
                table.row(&[
                    TableCell::Real(event.time),
                    TableCell::Whole(tick),
                    TableCell::Text(event.kind.name()),
                    TableCell::Whole(event.missile.into()),
                    TableCell::Text(&simulation.world().object_name(event.object)),
                    TableCell::Pair(event.position),
                    TableCell::Pair(event.velocity),
                    TableCell::Real(event.spin),
                ])?;
            }
        }
        Ok(table.finish()?)
    }

    fn paths(&mut self, simulation: &mut Simulation) -> CliResult<()> {
        let columns = [TICK, MISSILE, POSITION, VELOCITY, Column::new("radius", 10)];
        let mut table = Table::start(self.out, self.format, &columns)?;
        let mut row = |tick, missile: Missile| {
            let Missile { id, position, velocity, radius, .. } = missile;
            let (tick, id) = (TableCell::Whole(tick), TableCell::Whole(id.into()));
            table.row(&[tick, id, TableCell::Pair(position), TableCell::Pair(velocity), TableCell::Real(radius)])
        };
        let progress = ProgressMeter::beside_output(self.ticks);
        for tick in 0..=self.ticks {
            if tick > 0 {
                progress.advance();
                simulation.step_quietly()?;
                self.herald.watch(simulation);
                // A path starts at the muzzle, where the missile was as the tick before ended.
                simulation.just_emitted().try_for_each(|missile| row(tick - 1, missile))?;
            }
            simulation.missiles().into_iter().try_for_each(|missile| row(tick, missile))?;
        }
        Ok(table.finish()?)
    }

    fn missiles(&mut self, simulation: &Simulation) -> CliResult<()> {
        let columns = [Column::new("id", 7), POSITION, VELOCITY, SPIN];
        let mut table = Table::start(self.out, self.format, spin_if_any(&columns, simulation))?;
        for missile in simulation.missiles() {
            table.row(&[
                TableCell::Whole(missile.id.into()),
                TableCell::Pair(missile.position),
                TableCell::Pair(missile.velocity),
                TableCell::Real(missile.spin),
            ])?;
        }
        Ok(table.finish()?)
    }

    fn summary(&mut self, simulation: &Simulation) -> CliResult<()> {
        let (summary, board) =
            (simulation.summary(), Some(simulation.world().scoreboard()).filter(|_| simulation.reacts()));
        let outcome = board.and_then(|board| board.outcome).map(|(outcome, _)| outcome.name());
        if self.format == TableFormat::Json {
            let mut json = serde_json::json!(summary);
            if let Some(board) = board {
                let finishers: Vec<_> = board.finishers.iter().map(|finisher| finisher.missile).collect();
                (json["score"], json["outcome"], json["finishers"]) =
                    (board.score.into(), outcome.into(), finishers.into());
            }
            return Ok(serde_json::to_writer(&mut *self.out, &json)?);
        }
        let Summary { fired, alive, bounces, collisions, broken } = summary;
        let mut cells = Vec::from([fired, alive, bounces, collisions, broken].map(TableCell::Whole));
        cells.extend(
            board.into_iter().flat_map(|it| [TableCell::Real(it.score), TableCell::Text(outcome.unwrap_or(""))]),
        );
        let columns =
            ["fired", "alive", "bounces", "collisions", "broken", "score", "outcome"].map(|key| Column::new(key, 10));
        let mut table = Table::start(self.out, self.format, &columns[..cells.len()])?;
        table.row(&cells)?;
        Ok(table.finish()?)
    }
}

/// `columns`, which end with the spin, and without it where the scene can have none.
fn spin_if_any<'a>(columns: &'a [Column], simulation: &Simulation) -> &'a [Column] {
    &columns[..columns.len() - usize::from(!has_spin(simulation.world().scene()))]
}

fn has_spin(scene: &Scene) -> bool {
    let frictions = scene.reflectors.iter().map(|reflector| reflector.friction);
    let spins = scene.missiles.iter().map(|shot| shot.spin).chain(scene.emitters.iter().map(|emitter| emitter.spin));
    frictions.chain(spins).chain([scene.edge_friction, scene.missile_friction]).any(|value| value != 0.0)
}
