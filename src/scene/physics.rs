//! The built-in models, as a scene names them.

use std::fmt;
use std::str::FromStr;

use serde_json::{Value as Json, json};
use toml_edit::{Item, Value as Toml};

use super::Invalid;
use super::keys::{Choice, Value, Visitor, spells};
use crate::diagnostic::{Complaint, quoted, suggest};

/// A switch's name, and the most that it can count to. One that is only on or off has no most.
type Switch = (&'static str, Option<u16>);

/// Each built-in model with its switches, in the order in which they print. A test holds the models to this.
pub(crate) const MODELS: &[(&str, &[Switch])] = &[
    ("swept", &[]),
    (
        "trigger",
        &[
            ("late", None),
            ("approach", None),
            ("rewind", None),
            ("normal", None),
            ("relative", None),
            ("substeps", Some(1000)),
        ],
    ),
    ("rapier", &[("stock", None), ("no-ccd", None), ("substeps", Some(64))]),
    ("flip", &[("approach", None), ("once", None), ("substeps", Some(1000))]),
    ("move-and-collide", &[]),
    ("ray", &[]),
];
const MAX_SWITCHES: usize = 6;

/// The model that a scene runs under, or that a level is played under. It parses from and prints as its name.
///
/// ```
/// use carom::scene::Physics;
///
/// assert_eq!("swept".parse(), Ok(Physics::Swept));
/// assert_eq!("Trigger + rewind + late".parse::<Physics>()?.to_string(), "trigger+late+rewind");
/// # Ok::<(), carom::scene::Invalid>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Physics {
    /// The exact bounce.
    Swept,
    /// The rule that game code uses.
    Trigger,
    /// Rapier's contact solver.
    Rapier,
    /// All three at once: the same moves must win under each.
    All,
    /// Any other built-in model, or one with switches. Only a scene's `best_model` can be this.
    Other(ModelName),
}

/// The name of a built-in model, with its switches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModelName {
    /// Its place in [`MODELS`].
    model: usize,
    /// For each of its switches: 0 if it is off, and otherwise 1 or its count.
    values: [u16; MAX_SWITCHES],
}

impl Physics {
    /// Those that a level can have, each with its name in a scene file.
    const PLAIN: [(&str, Self); 4] =
        [("swept", Self::Swept), ("trigger", Self::Trigger), ("rapier", Self::Rapier), ("all", Self::All)];

    fn named(typed: &str) -> Result<Self, Complaint> {
        let plain = |name: &str| Self::PLAIN.iter().find(|(word, _)| spells(name, word)).map(|&(_, plain)| plain);
        if let Some(plain) = plain(typed.trim()) {
            return Ok(plain);
        }
        let name =
            ModelName::parse(typed).map_err(|remedy| Complaint::new(format!("cannot be {}", quoted(typed)), remedy))?;
        Ok(plain(&name.to_string()).unwrap_or(Self::Other(name)))
    }
}

impl ModelName {
    /// The error is a remedy.
    fn parse(typed: &str) -> Result<Self, String> {
        let mut words = typed.split('+').map(str::trim);
        let base = words.next().unwrap_or_default();
        let Some(model) = MODELS.iter().position(|(name, _)| spells(base, name)) else {
            return Err(match base.to_lowercase().as_str() {
                "all" => "`all` takes no switches; name one model".into(),
                script if script.ends_with(".rhai") => "a scene cannot hold a script; give it to --model".into(),
                _ => suggest(base, &MODELS.iter().map(|(name, _)| *name).chain(["all"]).collect::<Vec<_>>()),
            });
        };
        let ((base, switches), mut values) = (MODELS[model], [0; MAX_SWITCHES]);
        for word in words {
            let (name, count) = word.split_once('=').map_or((word, None), |(name, count)| (name.trim(), Some(count)));
            let Some(index) = switches.iter().position(|(switch, _)| spells(name, switch)) else {
                let known: Vec<_> = switches.iter().map(|(switch, _)| *switch).collect();
                let remedy = if known.is_empty() { "it takes none".into() } else { suggest(name, &known) };
                return Err(format!("{base} has no switch {}: {remedy}", quoted(name)));
            };
            values[index] = match (switches[index].1, count.map(|count| count.trim().parse())) {
                (None, None) => 1,
                (None, Some(_)) => return Err(format!("write +{name} with no value")),
                (Some(_), Some(Ok(1))) => 0,
                (Some(most), Some(Ok(count))) if (2..=most).contains(&count) => count,
                (Some(most), _) => return Err(format!("write +{name}=N, with a whole number from 1 to {most}")),
            };
        }
        Ok(Self { model, values })
    }
}

impl FromStr for Physics {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        Self::named(typed).map_err(|fault| Invalid::of_key("best_model", fault.problem, fault.remedy))
    }
}

impl fmt::Display for Physics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Other(name) = self { name.fmt(out) } else { out.write_str(self.word()) }
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (base, switches) = MODELS[self.model];
        out.write_str(base)?;
        switches.iter().zip(self.values).filter(|&(_, value)| value > 0).try_for_each(|((name, most), count)| {
            if most.is_some() { write!(out, "+{name}={count}") } else { write!(out, "+{name}") }
        })
    }
}

impl Choice for Physics {
    const CHOICES: &[(&str, Self)] = &Self::PLAIN;

    fn word(self) -> &'static str {
        match self {
            Self::Swept => "swept",
            Self::Trigger => "trigger",
            Self::Rapier => "rapier",
            Self::All => "all",
            Self::Other(name) => MODELS[name.model].0,
        }
    }
}

/// The value of `best_model`, which takes any name where a level's `model` takes four.
#[derive(PartialEq)]
struct AnyPhysics(Physics);

pub(super) fn best_model_key(visit: &mut impl Visitor, best_model: &mut Option<Physics>) {
    let about = "The model that the window and every command run it under: any built-in one with its switches, or \
                 `all` for `trigger` with the others as ghosts. By default, `trigger`.";
    let mut value = best_model.map(AnyPhysics);
    visit.added("best_model", &mut value, None, (), about);
    *best_model = value.map(|value| value.0);
    visit.needs_version(3, matches!(best_model, Some(Physics::Other(_))));
}

impl Value for AnyPhysics {
    type Limit = ();

    fn read(item: &Item) -> Result<Self, Complaint> {
        Physics::named(&String::read(item)?).map(Self)
    }

    fn write(&self) -> Option<Toml> {
        Some(self.0.to_string().into())
    }

    fn schema((): ()) -> Json {
        let names: Vec<_> = MODELS.iter().map(|(name, _)| *name).collect();
        json!({"type": "string", "pattern": format!("^(all|({})(\\+[a-z-]+(=[0-9]+)?)*)$", names.join("|"))})
    }
}

#[cfg(test)]
mod tests {
    use crate::Scene;

    fn read(model: &str) -> Result<Scene, crate::Diagnostic> {
        Scene::from_toml(&format!("tick_rate = 30\nbest_model = '{model}'"), "a.toml")
    }

    #[test]
    fn a_model_is_written_in_the_oldest_version_that_can_hold_it() {
        for (typed, written, version) in [
            ("Swept", "swept", 2),
            ("all", "all", 2),
            ("trigger+substeps=1", "trigger", 2),
            ("trigger + substeps = 4 + Late", "trigger+late+substeps=4", 3),
            ("rapier+no_ccd", "rapier+no-ccd", 3),
        ] {
            let (scene, text) = (read(typed).unwrap(), read(typed).unwrap().to_toml());
            assert!(text.starts_with(&format!("version = {version}\n")), "{text}");
            assert!(text.contains(&format!("best_model = \"{written}\"\n")), "{text}");
            assert_eq!(Scene::from_toml(&text, "a.toml"), Ok(scene));
        }
    }

    #[test]
    fn a_bad_model_is_refused_on_its_line_with_a_remedy() {
        for (typed, remedy) in [
            ("swpet", "did you mean `swept`?"),
            ("trigger+rewnid", "did you mean `rewind`?"),
            ("swept+late", "it takes none"),
            ("trigger+late=2", "with no value"),
            ("rapier+substeps=65", "from 1 to 64"),
            ("rule.rhai", "--model"),
            ("all+late", "no switches"),
            ("", "use one of"),
        ] {
            let error = read(typed).unwrap_err();
            assert!(error.line() == Some(2) && error.remedy().contains(remedy), "{error}");
        }
    }
}
