//! The rule with its remedies, as code to copy.

use super::LabSetup;
use crate::study::Engine;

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

    /// The rule with every remedy, in which a remedy's lines end in its name; and the swept test.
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
        let ((rule, swept), remedies) = (language.sources(), self.remedies_in_effect());
        if remedies.swept {
            return swept.lines().map(|line| CodeLine { text: line.into(), is_remedy: false }).collect();
        }
        let switches = [
            ("+approach", remedies.approach),
            // Rewinding needs the same place on the surface.
            ("+normal", remedies.normal || remedies.rewind),
            ("+rewind", remedies.rewind),
            ("+substeps", remedies.substeps > 1),
        ];
        let rate = (self.tick_rate * f64::from(remedies.substeps)).to_string();
        let chosen = |line: &str| {
            let is_on = switches.iter().find(|(name, _)| line.ends_with(name)).map(|&(_, on)| on);
            let line = CodeLine { text: line.replace("SUBSTEP_RATE", &rate), is_remedy: is_on.is_some() };
            is_on.unwrap_or(true).then_some(line)
        };
        rule.lines().filter_map(chosen).collect()
    }
}
