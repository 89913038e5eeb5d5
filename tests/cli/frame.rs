//! What every command shares.

use crate::folder::Ran;
use crate::{Folder, HEAD_ON};

#[test]
fn every_command_has_help_with_examples_and_completes() {
    let folder = Folder::new();
    let (help, completions) = (folder.carom("--help").ok(), folder.carom("completions fish").ok());
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.contains(&"verify"), "{help}");
    for command in commands.into_iter().filter(|&command| !["", "help"].contains(&command)) {
        let help = folder.carom(&format!("{command} --help")).ok();
        assert!(help.split("Examples:").nth(1).is_some_and(|it| it.contains(&format!("carom {command}"))), "{help}");
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command}");
    }
}

#[test]
fn the_version_is_the_crates() {
    assert_eq!(Folder::new().carom("--version").ok(), format!("carom {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn no_color_turns_colour_off() {
    let folder = Folder::new();
    let help = |no_color| {
        let output = folder.command("--help").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output();
        Ran::from(output.unwrap()).ok()
    };
    assert!(help("").contains('\x1b') && !help("1").contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_a_long_run_quietly() {
    let folder = Folder::with("a.toml", HEAD_ON);
    let mut child = folder.command("run a.toml --print paths --ticks 100000000").spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
fn bad_usage_exits_2_and_names_the_cause() {
    let folder = Folder::with("a.toml", HEAD_ON);
    for (arguments, cause) in [
        ("run missing.toml", "missing.toml"),
        ("run .", "not a folder"),
        ("run a.toml --model sweep", "no model `sweep`"),
        ("run a.toml --model missing.rhai", "missing.rhai"),
        ("run a.toml --ticks -1", "whole number"),
        ("run a.toml --threads 0", "--threads"),
        ("record a.toml -o nowhere/a.replay", "nowhere/a.replay"),
        ("verify . --tolerance nan", "0 or more"),
    ] {
        let stderr = folder.carom(arguments).failed(2);
        assert!(stderr.contains(cause), "{arguments}: {stderr}");
    }
}

#[test]
fn the_published_schema_and_page_of_keys_are_up_to_date() {
    for (command, file) in [("schema", "docs/scene.schema.json"), ("schema --format markdown", "docs/keys.md")] {
        let published = std::fs::read_to_string(format!("{}/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert!(Folder::new().carom(command).ok() == published.replace("\r\n", "\n"), "run `carom {command} > {file}`");
    }
}
