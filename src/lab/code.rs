//! The rule with its remedies, as code to copy.

use super::LabSetup;
use crate::study::{Engine, Habit, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    CSharp,
    GdScript,
    JavaScript,
}

/// A line of code, and whether a remedy adds it.
pub(crate) struct CodeLine {
    pub text: String,
    pub is_remedy: bool,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::CSharp, Self::GdScript, Self::JavaScript];

    /// The one that is nearest to what an engine's users write.
    pub fn of(engine: Engine) -> Self {
        match engine.name.split('-').next() {
            Some("unity") => Self::CSharp,
            Some("godot") => Self::GdScript,
            _ => Self::JavaScript,
        }
    }

    pub fn name(self) -> &'static str {
        ["C#", "GDScript", "JavaScript"][self as usize]
    }

    /// The rules with every remedy, each under a heading such as `== flip box`, after the lines that they share; and the swept test. A line that a
    /// remedy adds ends in its name after a `+`, and one that it replaces in the same after a `-`.
    fn sources(self) -> (&'static str, &'static str) {
        macro_rules! sources {
            ($rule:literal, $swept:literal) => {
                (
                    include_str!(concat!("../../assets/remedies/", $rule)),
                    include_str!(concat!("../../examples/swept/", $swept)),
                )
            };
        }
        match self {
            Self::CSharp => sources!("Bounce.cs", "Swept.cs"),
            Self::GdScript => sources!("bounce.gd", "swept.gd"),
            Self::JavaScript => sources!("bounce.js", "swept.mjs"),
        }
    }
}

impl LabSetup {
    pub fn code(&self, language: Language) -> Vec<CodeLine> {
        let ((rules, swept), remedies) = (language.sources(), self.remedies_in_effect());
        let heading = match (self.habit, self.target) {
            (Habit::MoveAndCollide | Habit::Ray, _) => "== cast",
            _ if remedies.swept => {
                return swept.lines().map(|line| CodeLine { text: line.into(), is_remedy: false }).collect();
            }
            (Habit::Trigger, Target::Shield) => "== trigger circle",
            (Habit::Trigger, _) => "== trigger box",
            (Habit::Flip, Target::Shield) => "== flip circle",
            (Habit::Flip, _) => "== flip box",
        };
        // Each with whether the code has it, and whether it came as a remedy.
        let features = [
            ("approach", remedies.approach, true),
            // Rewinding needs the same place on the surface.
            ("normal", remedies.normal || remedies.rewind, true),
            ("rewind", remedies.rewind, true),
            ("once", remedies.once, true),
            ("substeps", remedies.substeps > 1, true),
            ("radius", self.habit != Habit::Ray || remedies.swept, self.habit == Habit::Ray),
            ("remainder", self.habit == Habit::Ray || remedies.swept, self.habit != Habit::Ray),
        ];
        let rate = (self.tick_rate * f64::from(remedies.substeps)).to_string();
        let chosen = |line: &str| {
            let (code, tag) = line.rsplit_once(' ').unwrap_or_default();
            let feature = features.iter().find(|(name, ..)| tag.strip_prefix(['+', '-']) == Some(name));
            let Some(&(_, has, came)) = feature else { return Some(CodeLine { text: line.into(), is_remedy: false }) };
            let is_remedy = has && came;
            let text = if is_remedy { line } else { code.trim_end_matches(['/', '#']).trim_end() };
            (has == tag.starts_with('+')).then(|| CodeLine { text: text.replace("SUBSTEP_RATE", &rate), is_remedy })
        };
        let section = rules.lines().skip_while(|line| !line.ends_with(heading)).skip(1);
        let shared = rules.lines().take_while(|line| !is_heading(line));
        section.take_while(|line| !is_heading(line)).chain(shared).filter_map(chosen).collect()
    }
}

fn is_heading(line: &str) -> bool {
    line.trim_start_matches(['/', '#']).starts_with(" == ")
}
