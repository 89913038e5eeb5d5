//! No command writes over one of its inputs, or over a file that carom did not write.

use crate::{Folder, HEAD_ON};

const LOG: &str = "tick,missile,x,y\n0,0,-5,0\n1,0,-4.9,0\n";
const RULE: &str = "fn bounce(contact) { -contact.velocity }";

const WRITERS: [(&str, &str); 7] = [
    ("record a.toml --ticks 5 -o", "replay"),
    ("solve first-bank -o", "replay"),
    ("compare a.toml --ticks 5 --models swept --report", "html"),
    ("sweep --models swept --speed 5 --tick-rate 60 --shots 10 --report", "html"),
    ("render a.toml --ticks 2 --size 16x16 -o", "png"),
    ("render a.toml --ticks 2 --size 16x16 -o", "svg"),
    ("render a.toml --ticks 2 --size 16x16 -o", "gif"),
];

#[test]
fn an_input_is_kept_by_whatever_path_it_is_named() {
    let files = [("a.toml", HEAD_ON), ("empty.toml", ""), ("log.csv", LOG), ("rule.rhai", RULE)];
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| folder.write(name, text));
    for command in [
        "compare a.toml --report a.toml",
        "compare empty.toml --report ./empty.toml",
        "compare a.toml --trace log.csv --report log.csv",
        "record a.toml --model rule.rhai -o rule.rhai",
        "sweep --models rule.rhai --report rule.rhai",
        "solve a.toml -o a.toml",
    ] {
        assert!(folder.carom(command).failed(2).contains("this command reads it"), "{command}");
    }
    files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
}

#[test]
fn a_file_of_another_kind_is_kept_whatever_its_name() {
    let folder = Folder::with("a.toml", HEAD_ON);
    folder.carom("record a.toml --ticks 5 -o a.replay").ok();
    for (command, extension) in WRITERS.into_iter().chain([("verify a.replay --model swept --diff", "svg")]) {
        let name = format!("other.{extension}");
        folder.write(&name, HEAD_ON);
        let ran = folder.carom(&format!("{command} {name}")).exits(2);
        assert!(ran.stdout.is_empty() && ran.stderr.contains("delete it first"), "{command}: {}", ran.stderr);
        assert_eq!(folder.read(&name), HEAD_ON);
    }
}

#[test]
fn someone_elses_file_of_the_same_kind_is_kept() {
    let (mut png, mut gif) = (Vec::new(), Vec::new());
    png::Encoder::new(&mut png, 4, 1).write_header().unwrap().write_image_data(&[7, 70, 18, 0]).unwrap();
    gif::Encoder::new(&mut gif, 1, 1, &[7, 10, 18, 255, 255, 255]).unwrap();
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" fill="none"><circle r="4"/></svg>"#;
    let html = "<!doctype html>\n<html lang=\"en\">\n<title>carom</title>";
    let folder = Folder::with("a.toml", HEAD_ON);
    for (extension, contents) in [("png", png), ("gif", gif), ("svg", svg.into()), ("html", html.into())] {
        let name = format!("theirs.{extension}");
        folder.write(&name, &contents);
        for (command, _) in WRITERS.iter().filter(|writer| writer.1 == extension) {
            assert!(folder.carom(&format!("{command} {name}")).failed(2).contains("that carom wrote"), "{command}");
            assert_eq!(std::fs::read(folder.path(&name)).unwrap(), contents);
        }
    }
}

#[test]
fn a_picture_with_no_text_is_caroms_by_its_backdrop() {
    let folder = Folder::new();
    folder.carom("render demo --ticks 1 --size 320x320 -o new.png").ok();
    let mut png = std::fs::read(folder.path("new.png")).unwrap();
    assert!(png.drain(33..59).as_slice().starts_with(b"\0\0\0\x0etEXtSoftware\0carom"));
    folder.write("old.png", png);
    folder.carom("render demo --ticks 1 --size 16x16 -o old.png").ok();
}

#[test]
fn an_empty_file_or_one_of_caroms_own_is_replaced() {
    let folder = Folder::with("a.toml", HEAD_ON);
    for (command, extension) in WRITERS {
        let name = format!("out.{extension}");
        folder.write(&name, "");
        for _ in 0..if command.starts_with("solve") { 1 } else { 2 } {
            folder.carom(&format!("{command} {name}")).ok();
            assert!(folder.path(&name).metadata().unwrap().len() > 0);
        }
    }
}

#[test]
fn a_replay_may_start_with_comments() {
    let folder = Folder::with("a.toml", HEAD_ON);
    let replay = folder.carom("record a.toml --ticks 60 -o -").ok();
    folder.write("kept/no-extension", format!("\u{feff}# Pins the head-on bounce.\n\n  # Déjà vu.\n{replay}"));
    assert!(folder.carom("verify kept").ok().ends_with("1 ok\n"));
    assert!(folder.carom("run kept/no-extension").failed(2).contains("this is a replay"));
    folder.carom("record a.toml -o kept/no-extension").ok();
}
