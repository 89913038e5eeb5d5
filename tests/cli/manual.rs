//! The manual's commands work as printed, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Folder;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let paths =
        files_in("docs").chain([root().join("README.md")]).filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// The arguments of each `carom` command in a page's shell blocks.
fn commands(page: &str) -> impl Iterator<Item = &str> {
    let lines = page.split("```sh").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
    lines.filter_map(|line| line.split(" #").next().unwrap().strip_prefix("carom "))
}

#[test]
fn every_command_runs() {
    let mut ran = 0;
    // The worked example needs an engine, and has a test of its own.
    for (_, page) in pages().filter(|(path, _)| !path.ends_with("guarding.md")) {
        let folder = Folder::new();
        for example in files_in("examples") {
            folder.write(&format!("examples/{}", example.file_name().unwrap().display()), fs::read(&example).unwrap());
        }
        for command in commands(&page) {
            let (arguments, redirect) =
                command.split_once(" > ").map_or((command, None), |(left, right)| (left, Some(right)));
            match arguments.split_whitespace().next() {
                // These read their files before they look for a display.
                Some("play" | "replay") if !cfg!(all(feature = "window", target_os = "linux")) => continue,
                Some("play" | "replay") => {
                    assert!(folder.carom(arguments).failed(2).contains("no display"), "{command}")
                }
                Some("bench") => drop(folder.carom(&format!("{arguments} --most-missiles 1000 --seconds 0")).ok()),
                _ => folder.write(redirect.unwrap_or("output").trim(), folder.carom(arguments).ok()),
            }
            ran += 1;
        }
    }
    assert!(ran >= 15, "only {ran} commands were found");
}

#[test]
fn every_link_has_its_file_and_its_heading() {
    for (path, page) in pages() {
        let targets = page
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
            .filter(|target| !target.contains("://"));
        for target in targets {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(file.exists(), "{} links to {target}", path.display());
            if !anchor.is_empty() {
                let text = fs::read_to_string(&file).unwrap();
                let slug = |heading: &str| {
                    heading
                        .trim()
                        .to_lowercase()
                        .replace(' ', "-")
                        .replace(|c: char| c != '-' && !c.is_alphanumeric(), "")
                };
                let mut headings =
                    text.lines().filter(|line| line.starts_with('#')).map(|line| slug(line.trim_start_matches('#')));
                assert!(headings.any(|heading| heading == anchor), "{} links to {target}", path.display());
            }
        }
    }
}
